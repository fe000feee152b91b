#include "emit/fragments.hpp"

#include "condition/queries.hpp"
#include "project/describe.hpp"

namespace shv::tool {
namespace {

class Writer {
public:
    Writer(const StageText& text, const std::vector<Edit>& edits, bool is_shared)
        : text_(text), edits_(edits), is_shared_(is_shared) {}

    std::vector<TextFragment> write() && {
        auto line = text_.lines.begin();
        auto edit = edits_.begin();
        for (std::uint32_t at = 0; at <= text_.tokens.size(); ++at) {
            const auto edits_here = [&](Edit::Kind kind) {
                return edit != edits_.end() && edit->token == at && edit->kind == kind;
            };
            for (; edits_here(Edit::Kind::lines_before); ++edit)
                fragments_.push_back({edit->when, edit->text, edit->forms, nullptr, 0});
            for (; line != text_.lines.end() && line->token == at; ++line) start_line(*line);
            if (at == text_.tokens.size()) break;

            const Token& token = text_.tokens[at];
            if (token.kind() == TokenKind::directive) {
                start_line({at, token.when, token.origin});
            } else {
                space_before(at);
            }
            Cond untouched = token.when;
            for (; edits_here(Edit::Kind::replace); ++edit) {
                add(edit->when & untouched, edit->text, edit->forms);
                add(edit->when & untouched, token.name->text, pack::every_form & ~edit->forms);
                untouched -= edit->when;
            }
            for (; edits_here(Edit::Kind::before); ++edit) add(edit->when, edit->text, edit->forms);
            add(untouched, text_.spelling(token, scratch_));
            at_line_start_ -= token.when;
        }
        return std::move(fragments_);
    }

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
        const bool is_code = start.token >= text_.version_count + text_.extensions.size();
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
    }

    /// A space goes where the author had one, and wherever two tokens that macros brought together would merge.
    void space_before(std::uint32_t at) {
        const Token& token = text_.tokens[at];
        const Cond inside_line = token.when - at_line_start_;
        if (!inside_line.possible()) return;
        bool needed = token.spaced;
        Cond unanswered = inside_line;
        for (std::uint32_t before = at; !needed && before > 0 && unanswered.possible(); --before) {
            const Token& previous = text_.tokens[before - 1];
            needed = would_join(previous.name->text, token.name->text) && previous.when.meets(unanswered);
            unanswered -= previous.when;
        }
        if (needed) add(inside_line, " ");
    }

    const StageText& text_;
    const std::vector<Edit>& edits_;
    std::vector<TextFragment> fragments_;
    const Origins::Inclusion* file_ = nullptr;
    std::string scratch_;
    bool is_shared_;
    std::uint32_t line_ = 0;
    std::uint32_t breaks_ = 0;  // in the last fragment
    Cond at_line_start_ = Cond::always();
};

/// Wraps each run of fragments that only some drivers have in the `#if` that selects those drivers.
std::vector<TextFragment> leave_to_driver(std::vector<TextFragment> fragments, const EffectSpace& space) {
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

}  // namespace

std::vector<TextFragment> write_fragments(const StageText& text, const std::vector<Edit>& edits,
                                          const EffectSpace& space) {
    std::vector<TextFragment> fragments = Writer(text, edits, space.settings().targets.size() > 1).write();
    return space.driver_macros().empty() ? fragments : leave_to_driver(std::move(fragments), space);
}

}  // namespace shv::tool
