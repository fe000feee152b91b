#include "validate/excerpts.hpp"

namespace shv::tool {
namespace {

enum class Wanted : std::uint8_t { nothing, header, everything };

void add_tokens(const StageText& text, std::uint32_t begin, std::uint32_t end, const Variant& variant,
                Excerpt& excerpt) {
    Cond known = Cond::always();
    bool holds = true;
    for (std::uint32_t at = begin; at < end && at < text.tokens.size(); ++at) {
        if (const Cond when = text.tokens[at].when; when != known) {
            known = when;
            holds = when.holds(variant);
        }
        if (holds) excerpt.push_back(at);
    }
}

Excerpt globals_and(const Module& stage, const Variant& variant, const std::vector<Wanted>& functions) {
    Excerpt excerpt;
    std::uint32_t done = 0;
    for (const FunctionText& function : stage.function_texts) {
        if (!function.when.holds(variant)) continue;
        add_tokens(stage.text, done, function.begin, variant, excerpt);
        done = function.end;
        const Wanted wanted = functions.empty() ? Wanted::nothing : functions[function.index];
        if (wanted == Wanted::nothing) continue;
        add_tokens(stage.text, function.begin, wanted == Wanted::header ? function.header_end : function.end, variant,
                   excerpt);
        if (wanted == Wanted::header) excerpt.back() = semicolon;
    }
    add_tokens(stage.text, done, no_token, variant, excerpt);
    return excerpt;
}

}  // namespace

Excerpt whole_variant(const Module& stage, const Variant& variant) {
    Excerpt excerpt;
    add_tokens(stage.text, 0, no_token, variant, excerpt);
    return excerpt;
}

Excerpt some_functions(const Module& stage, const Witness& witness) {
    std::vector<Wanted> wanted(stage.model.functions.size(), Wanted::nothing);
    for (const std::uint32_t callee : stage.always_declared) wanted[callee] = Wanted::header;
    for (const std::uint32_t function : witness.functions) {
        for (const std::uint32_t callee : stage.callees[function]) wanted[callee] = Wanted::header;
    }
    for (const std::uint32_t function : witness.functions) wanted[function] = Wanted::everything;
    return globals_and(stage, witness.variant, wanted);
}

Excerpt declarations_only(const Module& stage, const Variant& variant) {
    Excerpt excerpt = globals_and(stage, variant, {});
    auto text = stage.private_texts.begin();
    std::erase_if(excerpt, [&](std::uint32_t token) {
        while (text != stage.private_texts.end() && (text->end <= token || !text->when.holds(variant))) ++text;
        return text != stage.private_texts.end() && text->begin <= token &&
               stage.text.tokens[token].kind() != TokenKind::directive;
    });
    return excerpt;
}

bool is_linked_without_functions(const Module& stage, const Variant& variant) {
    constexpr std::size_t many_functions = 400;
    return stage.model.functions.size() > many_functions && !stage.needs_functions_linked.holds(variant);
}

}  // namespace shv::tool
