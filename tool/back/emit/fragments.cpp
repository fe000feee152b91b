#include "back/emit/fragments.hpp"

#include "base/condition/queries.hpp"
#include "project/describe.hpp"

namespace shv::tool {
namespace {

class Writer : public EditedTextReader {
public:
    Writer(const StageText& text, bool is_shared) : text_(text), is_shared_(is_shared) {}

    void added_lines(Cond when, std::string_view lines, std::uint32_t forms) override {
        fragments_.push_back({when, concat('\n', lines), forms, nullptr, 0});
        after_directive_ |= when;
    }

    void line_start(const LineStart& line) override { start_line(line); }

    void token_start(std::uint32_t at, Cond when, bool spaced) override {
        token_ = &text_.tokens[at];
        if (token_->kind() == TokenKind::directive) {
            start_line({at, when, token_->origin});
            after_directive_ |= when;
        } else if (after_directive_.meets(when)) {
            start_line({at, when & after_directive_, text_.origins.use_site(token_->origin)});
        }
        if (token_->kind() != TokenKind::directive) space_before(at, when - at_line_start_, spaced);
        at_line_start_ -= when;
    }

    void added_code(Cond when, std::string_view code, std::uint32_t forms) override { add(when, code, forms); }
    void kept_token(Cond when, std::uint32_t forms) override { add(when, text_.spelling(*token_, scratch_), forms); }

    std::vector<TextFragment> result() && { return std::move(fragments_); }

private:
    void add(Cond when, std::string_view piece, std::uint32_t forms = pack::every_form) {
        if (!when.possible() || forms == 0) return;
        if (fragments_.empty() || fragments_.back().when != when || fragments_.back().forms != forms ||
            fragments_.back().file != file_) {
            fragments_.push_back({when, {}, forms, file_, line_});
            breaks_ = 0;
        }
        fragments_.back().text += piece;
    }

    void start_line(const LineStart& start) {
        const Origins::Inclusion& file = text_.origins.file_of(start.origin);
        const unsigned line = file.file->line_of(start.origin.offset);
        const std::string_view source = file.file->line_text(line);
        const bool is_code = start.token >= text_.heading_size();
        // A gap stays, also one above the comments and directives that are dropped.
        unsigned above = line - 1;
        const auto is_dropped = [](std::string_view text) { return text.starts_with("//") || text.starts_with("#if"); };
        while (above > 0 && is_dropped(trim(file.file->line_text(above)))) --above;
        const unsigned blank = is_code && above > 0 && trim(file.file->line_text(above)).empty() ? 1 : 0;

        const TextFragment* last = fragments_.empty() ? nullptr : &fragments_.back();
        // Editions share the fragments that they have in common, so one differing word should not spoil many lines.
        constexpr unsigned shared_lines = 8;
        const bool continues = !(is_shared_ && line % shared_lines == 0) && last != nullptr &&
                               last->when == start.when && last->forms == pack::every_form && last->file == &file &&
                               last->line + breaks_ == line - blank;
        if (!continues) {
            fragments_.push_back({start.when, {}, pack::every_form, &file, line - blank});
            breaks_ = 0;
        }
        file_ = &file;
        line_ = line;
        breaks_ += 1 + blank;
        fragments_.back().text.append(1 + blank, '\n');
        if (is_code) fragments_.back().text += source.substr(0, source.find_first_not_of(" \t"));
        at_line_start_ |= start.when;
        after_directive_ -= start.when;
    }

    /// A space goes where the author had one, and wherever two tokens that macros brought together would merge.
    void space_before(std::uint32_t at, Cond inside_line, bool needed) {
        const Token& token = text_.tokens[at];
        if (!inside_line.possible()) return;
        Cond unanswered = inside_line;
        for (std::uint32_t before = at; !needed && before > 0 && unanswered.possible(); --before) {
            const Token& previous = text_.tokens[before - 1];
            needed = would_join(previous.name->text, token.name->text) && previous.when.meets(unanswered);
            unanswered -= previous.when;
        }
        if (needed) add(inside_line, " ");
    }

    const StageText& text_;
    const Token* token_ = nullptr;
    std::vector<TextFragment> fragments_;
    const Origins::Inclusion* file_ = nullptr;
    std::string scratch_;
    bool is_shared_;
    std::uint32_t line_ = 0;
    std::uint32_t breaks_ = 0;  // in the last fragment
    Cond at_line_start_ = Cond::always();
    Cond after_directive_;  // where the line so far is a directive, which no code may follow
};

}  // namespace

std::vector<TextFragment> write_fragments(const Edits& edits, const EffectSpace& space) {
    Writer writer(edits.text(), space.settings().targets.size() > 1);
    edits.show_to(writer);
    return std::move(writer).result();
}

std::vector<TextFragment> leave_to_driver(std::vector<TextFragment> fragments, const EffectSpace& space) {
    if (space.driver_macros().empty()) return fragments;
    std::vector<TextFragment> result;
    for (auto run = fragments.begin(); run != fragments.end();) {
        const auto end = std::find_if(run, fragments.end(), [&](const TextFragment& f) { return f.when != run->when; });
        for (const auto& [masks, drivers] : driver_parts(run->when)) {
            if (drivers == Cond::never()) continue;
            const bool guarded = drivers != Cond::always();
            const auto add = [&, when = masks](std::string text, const TextFragment* like) {
                result.push_back({when, std::move(text), pack::every_form, like != nullptr ? like->file : nullptr,
                                  like != nullptr ? like->line : 0});
            };
            if (guarded) {
                const Description test = describe(drivers, space);
                if (!test.complete)
                    throw LimitExceeded("a test of driver macros has too many terms", most_described_terms);
                add("\n#if " + test.text, nullptr);
                if (!run->text.starts_with('\n')) add("\n", &*run);
            }
            for (auto fragment = run; fragment != end; ++fragment) {
                result.push_back(*fragment);
                result.back().when = masks;
            }
            if (!guarded) continue;
            add("\n#endif", nullptr);
            const bool next_starts_line =
                end == fragments.end() ||
                (end->text.starts_with('\n') && end->when.covers(masks) && end->forms == pack::every_form);
            if (!next_starts_line) add("\n", &*(end - 1));
        }
        run = end;
    }
    return result;
}

std::string variant_text(const std::vector<TextFragment>& fragments, const Variant& variant, pack::Form form) {
    std::string text;
    for (const TextFragment& fragment : fragments) {
        if ((fragment.forms & pack::bit_of(form)) != 0 && fragment.when.holds(variant)) text += fragment.text;
    }
    return text.erase(0, text.starts_with('\n') ? 1 : 0) + '\n';
}

}  // namespace shv::tool
