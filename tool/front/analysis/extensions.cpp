#include "front/analysis/extensions.hpp"

#include "glsl/builtin_functions.hpp"

namespace shv::tool {

ExtensionSettings::ExtensionSettings(Context& context) : context_(context), everywhere_(Cond::always(), 0) {
    const StageText& text = context.text;
    context.split(everywhere_, CoverRule::version,
                  text.version.map([](Version v) { return mix(0, v.number, v.es, v.compatibility, v.stated); }));
    const bool names_all =
        std::ranges::any_of(text.extensions, [](const ExtensionUse& use) { return use.extension->is("all"); });
    std::map<std::string_view, Fingerprint> states;
    for (const ExtensionUse& use : text.extensions) {
        const Cond when = text.tokens[use.token].when;
        if (names_all || words_of(use.extension->text).empty()) {
            context.split(everywhere_, CoverRule::extensions, Fingerprint(when, text.tokens[use.token].name->hash));
        } else {
            states.try_emplace(use.extension->text, Cond::always(), 0).first->second.set(when, use.behaviour->hash);
        }
    }
    for (auto& [extension, state] : states) {
        if (state.size() > 1) narrow_.push_back({split(words_of(extension), ' '), std::move(state)});
    }
    for (std::uint32_t at = 0; at < text.tokens.size(); ++at) {
        const Token& token = text.tokens[at];
        if (token.kind() != TokenKind::directive) continue;
        context.first = context.last = at;
        context.oblige(CoverRule::count, at, token.when);
        const bool changes_meaning =
            contains(token.name->text, "invariant") || contains(token.name->text, "#pragma use_");
        if (changes_meaning) context.split(everywhere_, CoverRule::extensions, token.when);
    }
}

Fingerprint ExtensionSettings::of_unit(const Unit& unit) const {
    Fingerprint fingerprint;
    const std::vector<Token>& tokens = context_.text.tokens;
    for (const Narrow& extension : narrow_) {
        const auto is_its_word = [&](const Token& token) {
            const std::string_view text = token.name->text;
            const auto begins_it = [&](std::string_view word) { return text[0] == word[0] && text.starts_with(word); };
            return token.name->is_identifier() && std::ranges::any_of(extension.words, begins_it) &&
                   token.when.meets(unit.when);
        };
        const std::size_t end = std::min<std::size_t>(unit.end, tokens.size());
        if (std::none_of(tokens.data() + std::min<std::size_t>(context_.first, end), tokens.data() + end, is_its_word))
            continue;
        if (fingerprint.empty()) fingerprint.add(unit.when, 0);
        extend(fingerprint, extension.state);
    }
    return fingerprint;
}

void ExtensionSettings::split_all() const {
    if (everywhere_.size() == 1) return;
    std::vector<Obligation> split;
    for (const Obligation& obligation : context_.module.obligations) {
        for (const auto& [when, setting] : everywhere_.within(obligation.when)) {
            split.push_back(obligation);
            split.back().when = when;
        }
        if (split.size() > limits::stage_tokens) {
            throw LimitExceeded("the conditional #version and #extension lines give too many cases to check",
                                limits::stage_tokens);
        }
    }
    context_.module.obligations = std::move(split);
}

}  // namespace shv::tool
