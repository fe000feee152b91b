#include "front/preprocess/stage_text.hpp"

namespace shv::tool {

void StageText::index_heading(Names& names) {
    const auto is = [&](std::uint32_t at, std::string_view directive) {
        return at < tokens.size() && tokens[at].kind() == TokenKind::directive &&
               tokens[at].name->text.starts_with(directive);
    };
    for (version_count = 0; is(version_count, "#version");) ++version_count;
    extensions.clear();
    for (std::uint32_t at = version_count; is(at, "#extension"); ++at) {
        const std::vector<Lexeme> words = lex_inline(tokens[at].name->text, names);  // # extension NAME : BEHAVIOUR
        extensions.push_back({at, words[2].name, words[4].name});
    }
}

Cond StageText::enables(std::string_view extension) const {
    Cond enabled;
    for (const ExtensionUse& use : extensions) {
        if (!use.extension->is(extension) && !use.extension->is("all")) continue;
        const Cond when = tokens[use.token].when;
        enabled = use.behaviour->is("disable") ? enabled - when : enabled | when;
    }
    return enabled;
}

Cond StageText::makes_all_invariant() const {
    Cond when;
    for (const Token& token : tokens) {
        if (is_invariant_pragma(token)) when |= token.when;
    }
    return when;
}

std::string_view StageText::written_name(std::string_view name) const {
    const auto found = renames.find(name);
    return found == renames.end() ? name : found->second;
}

}  // namespace shv::tool
