#include "preprocess/editor.hpp"

namespace shv::tool {

void TextEditor::replace(std::size_t token, Cond when, std::string_view code) {
    if (when.possible()) replacements_.push_back({token, when, sources_.adopt(code)});
}

void TextEditor::add(std::vector<Token>& tokens, Cond when, std::string_view lines) {
    if (!when.possible()) return;
    const SourceFile* file = sources_.adopt(lines);
    const std::uint32_t context = text_.origins.enter_root({file, {"<added by shadervariants>", {}}});
    for (const Lexeme& lexeme : file->lexed().lexemes)
        tokens.push_back({lexeme.name, when, {context, lexeme.offset}, 0, lexeme.spaced});
}

void TextEditor::apply() && {
    if (replacements_.empty() && before_.empty() && after_.empty()) return;
    const std::vector<Token> old_tokens = std::exchange(text_.tokens, {});
    const std::vector<LineStart> old_lines = std::exchange(text_.lines, {});
    const auto add_all = [&](const std::vector<Token>& added) {
        for (const Token& token : added) text_.add(token);
    };
    // Some pragmas must come before all declarations.
    const auto first_code = static_cast<std::size_t>(
        std::ranges::find_if(old_tokens, [](const Token& t) { return t.kind() != TokenKind::directive; }) -
        old_tokens.begin());

    std::ranges::stable_sort(replacements_, {}, &Replacement::token);
    auto replacement = replacements_.begin();
    auto line = old_lines.begin();
    for (std::size_t at = 0; at <= old_tokens.size(); ++at) {
        if (at == first_code) add_all(before_);
        for (; line != old_lines.end() && line->token == at; ++line)
            text_.lines.push_back({static_cast<std::uint32_t>(text_.tokens.size()), line->when, line->origin});
        if (at == old_tokens.size()) break;
        Token rest = old_tokens[at];
        for (; replacement != replacements_.end() && replacement->token == at; ++replacement) {
            const Cond when = rest.when & replacement->when;
            const std::vector<Lexeme>& code = replacement->code->lexed().lexemes;
            for (std::size_t i = 1; i < code.size() && when.possible(); ++i)
                text_.tokens.push_back({code[i].name, when, rest.origin, 0, i == 1 ? rest.spaced : code[i].spaced});
            rest.when -= when;
        }
        if (rest.when.possible()) text_.tokens.push_back(rest);
    }
    add_all(after_);
}

}  // namespace shv::tool
