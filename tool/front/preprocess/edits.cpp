#include "front/preprocess/edits.hpp"

namespace shv::tool {
namespace {

/// Makes the edited text into tokens again.
class Tokenizer : public EditedTextReader {
public:
    Tokenizer(const StageText& old, StageText& result, Sources& sources)
        : old_(old), result_(result), sources_(sources) {}

    void added_lines(Cond when, std::string_view lines, std::uint32_t /*forms*/) override {
        const SourceFile* file = sources_.adopt(lines);
        const std::uint32_t context = result_.origins.enter_root({file, {"<added by shadervariants>", {}}});
        if (lines.starts_with('#')) return add_directive(lines, when, {context, 0});
        for (const Lexeme& lexeme : file->lexed().lexemes)
            result_.add({lexeme.name, when, {context, lexeme.offset}, 0, lexeme.spaced});
    }

    void line_start(const LineStart& line) override {
        result_.lines.push_back({static_cast<std::uint32_t>(result_.tokens.size()), line.when, line.origin});
    }

    void token_start(std::uint32_t token, Cond /*when*/, bool spaced) override {
        token_ = old_.tokens[token];
        token_.spaced = spaced;
    }

    void added_code(Cond when, std::string_view code, std::uint32_t /*forms*/) override {
        if (code.starts_with('#')) return add_directive(code, when, token_.origin);
        const std::vector<Lexeme> lexemes = lex_inline(code, sources_.names());
        for (const Lexeme& lexeme : lexemes) {
            const bool spaced = &lexeme == lexemes.data() ? token_.spaced || code.starts_with(' ') : lexeme.spaced;
            result_.tokens.push_back({lexeme.name, when, token_.origin, 0, spaced});
        }
        if (code.ends_with(' ')) token_.spaced = true;
    }

    void kept_token(Cond when, std::uint32_t /*forms*/) override {
        result_.tokens.push_back({token_.name, when, token_.origin, 0, token_.spaced});
    }

private:
    void add_directive(std::string_view line, Cond when, Origin origin) {
        result_.tokens.push_back({sources_.names().intern(line, TokenKind::directive), when, origin});
    }

    const StageText& old_;
    StageText& result_;
    Sources& sources_;
    Token token_;
};

/// Where no token is left of those from a line's start up to `end`.
Cond emptied(const StageText& text, const std::vector<Cond>& removed, const LineStart& line, std::uint32_t end) {
    Cond empty = line.token < end ? removed[line.token] : Cond::never();
    for (std::uint32_t at = line.token; at < end && empty != Cond::never(); ++at) {
        if (removed[at] != removed[line.token] && text.tokens[at].kind() != TokenKind::directive)
            empty -= text.tokens[at].when - removed[at];
    }
    return empty;
}

}  // namespace

// Some pragmas must come before all declarations, so code starts after them.
Edits::Edits(const StageText& text)
    : text_(&text),
      first_code_(static_cast<std::uint32_t>(
          std::ranges::find_if(text.tokens, [](const Token& t) { return t.kind() != TokenKind::directive; }) -
          text.tokens.begin())) {}

void Edits::add(Edit edit) {
    edit.when &= within_;
    if (edit.kind > Kind::lines) edit.when &= text_->tokens[edit.token].when;
    if (edit.when.possible()) edits_.push_back(std::move(edit));
}

void Edits::replace(std::uint32_t token, Cond when, std::string code, std::uint32_t forms) {
    add({token, Kind::replace, when, std::move(code), forms});
}

void Edits::remove(std::uint32_t begin, std::uint32_t end, Cond when) {
    if (when.meets(within_)) removals_.push_back({begin, end, when & within_});
}

void Edits::remove(std::uint32_t token, Cond when) { remove(token, token + 1, when & text_->tokens[token].when); }

void Edits::insert_before(std::uint32_t token, Cond when, std::string code, std::uint32_t forms) {
    add({token, Kind::before, when, std::move(code), forms});
}

void Edits::insert_after(std::uint32_t token, Cond when, std::string code) {
    add({token, Kind::after, when, std::move(code), pack::every_form});
}

void Edits::add_directives(Cond when, std::string lines, std::uint32_t forms) {
    add({text_->heading_size(), Kind::directives, when, std::move(lines), forms});
}

void Edits::prepend(Cond when, std::string lines) {
    add({first_code_, Kind::lines, when, std::move(lines), pack::every_form});
}

void Edits::append(Cond when, std::string lines) {
    add({static_cast<std::uint32_t>(text_->tokens.size()), Kind::lines, when, std::move(lines), pack::every_form});
}

std::vector<Cond> Edits::conditions() const {
    std::vector<Cond> all;
    all.reserve(edits_.size() + removals_.size());
    for (const Edit& edit : edits_) all.push_back(edit.when);
    for (const Removal& removal : removals_) all.push_back(removal.when);
    return all;
}

std::vector<Cond> Edits::removed_tokens() const {
    std::vector<Cond> removed(text_->tokens.size());
    for (const auto& [begin, end, when] : removals_) {
        for (std::uint32_t at = begin; at < end; ++at) {
            if (end == begin + 1 || text_->tokens[at].kind() != TokenKind::directive) removed[at] |= when;
        }
    }
    return removed;
}

void Edits::show_to(EditedTextReader& reader) const {
    std::vector<const Edit*> sorted;
    sorted.reserve(edits_.size());
    for (const Edit& edit : edits_) sorted.push_back(&edit);
    std::ranges::stable_sort(sorted, {}, [](const Edit* edit) { return std::pair(edit->token, edit->kind); });
    const std::vector<Cond> removed = removed_tokens();
    const auto count = static_cast<std::uint32_t>(text_->tokens.size());

    auto next = sorted.begin();
    auto line = text_->lines.begin();
    bool inherits_space = false;
    for (std::uint32_t at = 0; at <= count; ++at) {
        const auto show_up_to = [&](Kind last, const auto& show) {
            for (; next != sorted.end() && (*next)->token == at && (*next)->kind <= last; ++next) show(**next);
        };
        show_up_to(Kind::lines, [&](const Edit& edit) { reader.added_lines(edit.when, edit.text, edit.forms); });
        const auto later = std::find_if(line, text_->lines.end(), [&](const LineStart& l) { return l.token > at; });
        for (; line != later; ++line) {
            const Cond empty = emptied(*text_, removed, *line, later == text_->lines.end() ? count : later->token);
            if ((line->when - empty).possible()) reader.line_start({at, line->when - empty, line->origin});
        }
        if (at == count) break;

        const Token& token = text_->tokens[at];
        const Cond present = token.when - removed[at];
        const bool spaced = token.spaced || (inherits_space && token.kind() != TokenKind::punctuator);
        inherits_space = removed[at] != Cond::never() && (token.spaced || inherits_space);
        const auto add_code = [&](const Edit& edit) {
            if (edit.when.meets(present)) reader.added_code(edit.when & present, edit.text, edit.forms);
        };
        Cond kept = present;
        if (present.possible()) reader.token_start(at, present, spaced);
        show_up_to(Kind::before, add_code);
        show_up_to(Kind::replace, [&](const Edit& edit) {
            if (!edit.when.meets(kept)) return;
            reader.added_code(edit.when & kept, edit.text, edit.forms);
            if (edit.forms != pack::every_form) reader.kept_token(edit.when & kept, pack::every_form & ~edit.forms);
            kept -= edit.when;
        });
        if (kept.possible()) reader.kept_token(kept, pack::every_form);
        show_up_to(Kind::after, add_code);
    }
}

StageText Edits::apply(Sources& sources) const {
    StageText result = *text_;
    result.tokens.clear();
    result.lines.clear();
    Tokenizer tokenizer(*text_, result, sources);
    show_to(tokenizer);
    result.index_heading(sources.names());
    return result;
}

}  // namespace shv::tool
