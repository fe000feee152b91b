#include "check/validate/stage_subject.hpp"

#include <unordered_set>

namespace shv::tool {

Verdict StageSubject::compile(const Witness& witness) {
    const Variant& variant = witness.variant;
    std::size_t compiles = 0;
    const auto run = [&](std::span<const ExcerptCompiler::Part> parts, Depth depth) {
        Verdict verdict = compiler_.run(parts, variant, depth);
        verdict.compiles = compiles += verdict.compiles;
        return verdict;
    };
    using Parts = std::vector<ExcerptCompiler::Part>;
    // These two are shortcuts. If either fails, the variant as it is gives the failure.
    const auto compiles_alone = [&](Excerpt excerpt) {
        return !run(Parts{{first_, with_fewer_callees(stages_[0], variant, std::move(excerpt))}}, Depth::compile)
                    .failure;
    };
    if (!witness.whole && compiles_alone(some_functions(stages_[0], witness))) return {{}, compiles};
    Parts whole;
    for (std::size_t i = 0; i < stages_.size(); ++i) whole.push_back({first_ + i, whole_variant(stages_[i], variant)});
    if (stages_.size() == 1 && is_linked_without_functions(stages_[0], variant) && compiles_alone(whole[0].excerpt) &&
        !run(Parts{{first_, declarations_only(stages_[0], variant), true}}, Depth::link).failure)
        return {{}, compiles};
    return run(whole, Depth::link);
}

std::vector<Cond> StageSubject::text_conditions() const {
    std::vector<Cond> conditions;
    std::unordered_set<std::uint32_t> seen;
    for (const Module& stage : stages_) {
        for (const Token& token : stage.text.tokens) {
            if (seen.insert(token.when.id()).second) conditions.push_back(token.when);
        }
        for (const auto& version : stage.text.version) conditions.push_back(version.when);
    }
    return conditions;
}

bool StageSubject::may_explain(const Obligation& obligation, const Failure& failure) const {
    if (failure.token) return obligation.first <= *failure.token && *failure.token <= obligation.last;
    // Errors in linking have no subject. One in compiling that has lost its line may be anywhere.
    return obligation.whole || !failure.subject.empty();
}

std::optional<Cond> StageSubject::evident_reach(const Failure& failure) const {
    if (!failure.token || !failure.message.ends_with("is not declared")) return {};
    Cond undeclared;
    for (const Reference& reference : stages_[0].references_at(*failure.token)) {
        if (reference.kind == Reference::Kind::undeclared) undeclared |= reference.when;
    }
    return undeclared;
}

Diagnostic StageSubject::report(const Failure& failure, const Obligation* cause) const {
    const StageText& text = stages_.size() == 1 ? stages_[0].text : stages_[failure.stage].text;
    std::uint32_t token = failure.token.value_or(cause != nullptr ? cause->first : no_token);
    // glslang places some errors at a neighbour of the name that they are about.
    constexpr std::uint32_t reach = 200;
    for (std::uint32_t back = 0; failure.token && is_identifier(failure.subject) && back <= std::min(token, reach);
         ++back) {
        const Token& near = text.token_at(token - back);
        if (back > 0 && near.is(";")) break;
        if (near.is(failure.subject) && near.when.meets(text.token_at(token).when)) {
            token -= back;
            break;
        }
    }
    return text.error(token, failure.message);
}

}  // namespace shv::tool
