#include "check/validate/excerpts.hpp"

#include "glsl/builtin_functions.hpp"

namespace shv::tool {
namespace {

constexpr std::size_t many_functions = 400;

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

/// For each name that stands for one function of the shader's and nothing else: what that takes and returns.
std::unordered_map<const Name*, Hash> sole_signatures(const Module& stage, const Variant& variant) {
    std::unordered_map<const Name*, Hash> signatures;
    std::vector<const Name*> ambiguous;
    for (const Function& function : stage.model.functions) {
        if (!function.declared.holds(variant)) continue;
        Hash signature = function.returns_qualified.at(variant);
        for (const Variable* parameter : function.parameters) {
            if (parameter->when.holds(variant)) signature = mix(signature, parameter->hash());
        }
        const std::string_view name = function.name->text;
        if (signatures.emplace(function.name, signature).first->second != signature || may_be_builtin_function(name) ||
            builtin_type(name))
            ambiguous.push_back(function.name);
    }
    for (const Variable& variable : stage.model.variables) {
        if (variable.unit->kind != Unit::Kind::function_open || variable.unit->frame->scope != 0)
            ambiguous.push_back(variable.name);
    }
    for (const Aggregate& aggregate : stage.model.aggregates) ambiguous.push_back(aggregate.specifier->type);
    for (const Name* name : ambiguous) signatures.erase(name);
    return signatures;
}

}  // namespace

Excerpt with_fewer_callees(const Module& stage, const Variant& variant, Excerpt excerpt) {
    if (stage.model.functions.size() <= many_functions) return excerpt;
    const std::unordered_map<const Name*, Hash> signatures = sole_signatures(stage, variant);
    std::unordered_map<Hash, std::uint32_t> first_calls;
    for (std::uint32_t& token : excerpt) {
        const auto signature = signatures.find(stage.text.token_at(token).name);
        if (signature == signatures.end()) continue;
        const auto reaches_it = [&](const Call& call) {
            return std::ranges::any_of(call.overloads,
                                       [&](const auto& overload) { return overload.when.holds(variant); });
        };
        if (std::ranges::any_of(stage.calls_in(token, token + 1), reaches_it))
            token = first_calls.try_emplace(signature->second, token).first->second;
    }
    return excerpt;
}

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
    return stage.model.functions.size() > many_functions && !stage.needs_functions_linked.holds(variant);
}

}  // namespace shv::tool
