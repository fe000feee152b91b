#include "front/syntax/parser.hpp"

#include <map>

#include "front/syntax/grammar.hpp"

namespace shv::tool {
namespace {

using State = Frame::Kind;
using States = Fact<const Frame*>;

class Parser {
public:
    Parser(const StageText& text, Syntax& syntax)
        : tokens_(text.tokens),
          syntax_(syntax),
          cursor_(text.tokens, syntax.items),
          frames_(syntax.frames),
          grammar_(cursor_, frames_, syntax.specifiers) {
        syntax.units.reserve(tokens_.size() / 6);
    }

    void run() {
        wait_at(0, Cond::always(), frames_.global());
        while (!waiting_.empty()) {
            position_ = waiting_.begin()->first;
            States states = std::move(waiting_.begin()->second);
            waiting_.erase(waiting_.begin());
            states.merge();
            if (position_ == tokens_.size()) return finish(states);
            step(states);
        }
    }

    [[nodiscard]] std::uint32_t position() const { return position_; }

private:
    void wait_at(std::uint32_t position, Cond when, const Frame* frame) {
        if (when.possible()) waiting_[cursor_.next_visible(position, when)].add(when, frame);
    }

    void step(const States& states) {
        const Token& token = tokens_[position_];
        States here;
        for (auto [when, frame] : states) {
            wait_at(position_ + 1, when - token.when, frame);
            while (frame->kind == State::after_if && !token.is("else")) frame = frames_.after_statement(frame->parent);
            here.add(when & token.when, frame);
        }
        for (const auto& [when, frame] : here) {
            std::vector<Cond>& forms = cursor_.put_aside();
            forms.assign(1, when);
            for (std::size_t i = 0; i < forms.size(); ++i) {
                if (i > 0 && i > forms[i].diagrams().case_limit()) {
                    throw LimitExceeded("this can be read in too many ways", forms[i].diagrams().case_limit(),
                                        "keep brackets balanced inside each conditional, or raise --max-compiles");
                }
                read_unit(forms[i], frame);
            }
        }
    }

    void read_unit(Cond when, const Frame* frame) {
        cursor_.start(position_, when);
        Unit unit;
        unit.frame = frame;
        unit.begin = position_;
        const Frame* next = grammar_.read(unit);
        if (next == nullptr) {
            // The token that did not fit belongs to the unit: it is where a compiler reports the error.
            const std::uint32_t stop = cursor_.position();
            cursor_.any();
            unit.kind = Unit::Kind::unknown;
            unit.when = cursor_.when();
            unit.end = std::max(cursor_.position(), stop + 1);
            wait_at(position_, unit.when, skipping(frame));
        } else {
            unit.when = cursor_.when();
            unit.end = cursor_.position();
            wait_at(unit.end, unit.when, next);
        }
        if (frame->kind != State::skipping) syntax_.units.push_back(std::move(unit));
    }

    /// The state that passes over tokens until the braces open in `frame` are closed.
    const Frame* skipping(const Frame* frame) {
        const Frame* result = frames_.push(frames_.global(), State::skipping);
        for (; frame != nullptr; frame = frame->parent) {
            const bool has_brace = frame->kind == State::block || frame->kind == State::function ||
                                   frame->kind == State::switch_body || frame->kind == State::members;
            if (has_brace) result = frames_.push(result, State::skipping);
        }
        return result;
    }

    void finish(const States& states) {
        for (const auto& [when, frame] : states) {
            if (frame == frames_.global() || frame->kind == State::skipping) continue;
            syntax_.units.push_back(
                {Unit::Kind::unknown, when, position_, position_ + 1, frame, nullptr, nullptr, {}, {}});
        }
    }

    const std::vector<Token>& tokens_;
    Syntax& syntax_;
    Cursor cursor_;
    Frames frames_;
    Grammar grammar_;
    std::map<std::uint32_t, States> waiting_;
    std::uint32_t position_ = 0;
};

}  // namespace

std::unique_ptr<Syntax> parse(const StageText& text) {
    auto syntax = std::make_unique<Syntax>();
    Parser parser(text, *syntax);
    try {
        parser.run();
    } catch (const LimitExceeded& limit) {
        throw Fatal(text.error(parser.position(), limit.what()));
    }
    return syntax;
}

}  // namespace shv::tool
