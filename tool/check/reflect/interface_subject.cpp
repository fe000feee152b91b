#include "check/reflect/interface_subject.hpp"

#include <map>

#include "check/reflect/learn.hpp"
#include "front/analysis/lists.hpp"

namespace shv::tool {
namespace {

bool is_uniform(const Variable& variable) {
    return variable.storage == Storage::uniform || variable.storage == Storage::buffer;
}

/// The names under which glslang may take a variable for one of another stage.
std::vector<Case<std::string_view>> names_of(const Variable& variable) {
    std::vector<Case<std::string_view>> names{{variable.when, variable.link_name()}};
    if (!variable.is_block()) return names;
    if (variable.name != nullptr) names.push_back({variable.when, variable.name->text});
    for (const Variable* member : variable.type->aggregate->members) {
        if (variable.name == nullptr) names.push_back({variable.when & member->when, member->name->text});
    }
    return names;
}

}  // namespace

InterfaceSubject::InterfaceSubject(ExcerptCompiler& compiler)
    : StageSubject(compiler, 0, compiler.stages().size()), compiler_(compiler) {
    const auto stages = compiler.stages();
    oblige(Cond::always(), {0, nullptr, false});
    for (std::size_t stage = 0; stage < stages.size(); ++stage) {
        for (const Variable* variable : stages[stage].model.interface) {
            oblige(variable->when, {stage, variable, false});
            oblige_members(*variable->type, variable->when, {stage, variable, false});
        }
        if (!applies(CoverRule::cross_stage)) continue;
        for (std::size_t earlier = 0; earlier < stage; ++earlier) pair_stages(earlier, stage);
    }
    // How strictly stages must match depends on their versions.
    for (const Module& stage : stages) {
        if (stage.text.version.size() == 1) continue;
        for (const Obligation& obligation : std::exchange(obligations_, {})) {
            for (const auto& version : stage.text.version.within(obligation.when)) {
                obligations_.push_back(obligation);
                obligations_.back().when = version.when;
            }
        }
    }
}

void InterfaceSubject::oblige(Cond when, Site site) {
    if (!when.possible()) return;
    const auto index = static_cast<std::uint32_t>(sites_.size());
    sites_.push_back(site);
    obligations_.push_back({when, index, index, Obligation::global, false, false});
}

void InterfaceSubject::oblige_members(const Type& type, Cond when, Site site) {
    if (type.aggregate == nullptr || !when.possible()) return;
    for (const Variable* member : type.aggregate->members) {
        if (member->when != Cond::always()) oblige(when & member->when, site);
        oblige_members(*member->type, when & member->when, site);
    }
}

void InterfaceSubject::oblige_pair(const Variable& earlier, const Variable& later, Cond when, Site site) {
    if (earlier.value && later.value) {
        for (const auto& one : earlier.value->within(when)) {
            for (const auto& other : *later.value) oblige(one.when & other.when, site);
        }
    }
    oblige(when, site);
    if (earlier.type->aggregate == nullptr || later.type->aggregate == nullptr) return;
    const std::vector<Variable*>& left = earlier.type->aggregate->members;
    const std::vector<Variable*>& right = later.type->aggregate->members;
    const Pairings pairings = pair_up(presence(left), presence(right), when);
    oblige(when - pairings.same_length, site);
    for (const Pairing& pair : pairings.pairs) oblige_pair(*left[pair.left], *right[pair.right], pair.when, site);
}

void InterfaceSubject::pair_stages(std::size_t earlier, std::size_t later) {
    const auto stages = compiler_.stages();
    std::multimap<std::string_view, Case<const Variable*>> offered;
    for (const Variable* variable : stages[earlier].model.interface) {
        if (!is_uniform(*variable) && (variable->storage != Storage::out || earlier + 1 != later)) continue;
        for (const auto& [when, name] : names_of(*variable)) offered.insert({name, {when, variable}});
    }
    for (const Variable* variable : stages[later].model.interface) {
        if (variable->storage == Storage::out) continue;
        for (const auto& [when, name] : names_of(*variable)) {
            const auto [first, last] = offered.equal_range(name);
            for (auto match = first; match != last; ++match) {
                const Variable& other = *match->second.value;
                const Cond both = when & match->second.when;
                if (is_uniform(other) != is_uniform(*variable) || !both.possible()) continue;
                if (name == variable->link_name()) {
                    oblige_pair(other, *variable, both, {later, variable, true});
                } else {
                    oblige(both, {later, variable, true});
                }
            }
        }
    }
}

Verdict InterfaceSubject::compile(const Witness& witness) {
    const auto stages = compiler_.stages();
    std::vector<Spirv> modules;
    const auto probe = [&](bool whole) {
        std::vector<ExcerptCompiler::Part> parts;
        for (std::size_t i = 0; i < stages.size(); ++i) {
            if (whole || stages[i].sized_by_use) {
                // glslang crashes on making SPIR-V for some legacy functions, and makes none for code that is not
                // called. Barriers and interlocks must be in `main`, but they come with later versions.
                const bool hides_main = !stages[i].text.version.at(witness.variant).at_least(400, 300) &&
                                        stages[i].text.stage != Stage::tess_control;
                parts.push_back({i, whole_variant(stages[i], witness.variant), hides_main});
            } else {
                parts.push_back({i, declarations_only(stages[i], witness.variant), true});
            }
        }
        return compiler_.run(parts, witness.variant, Depth::reflect, &modules);
    };
    Verdict verdict = probe(false);
    if (verdict.failure) {
        // The declarations may need a function, as when one initializes a global.
        const std::size_t compiles = verdict.compiles;
        verdict = probe(true);
        verdict.compiles += compiles;
    }
    if (verdict.failure) return verdict;

    Probe result{witness.variant, {}};
    for (Spirv& module : modules) result.stages.push_back(reflect(std::move(module)));
    const std::lock_guard lock(mutex_);
    probes_.push_back(std::move(result));
    return verdict;
}

bool InterfaceSubject::may_explain(const Obligation& obligation, const Failure& failure) const {
    const Site& site = sites_[obligation.first];
    if (!site.is_pair) return false;
    return std::ranges::any_of(names_of(*site.variable),
                               [&](const auto& name) { return contains(failure.message, name.value); });
}

Diagnostic InterfaceSubject::report(const Failure& failure, const Obligation* cause) const {
    if (failure.token || cause == nullptr || sites_[cause->first].variable == nullptr)
        return StageSubject::report(failure, nullptr);
    const Site& site = sites_[cause->first];
    return compiler_.stages()[site.stage].text.error(site.variable->token, failure.message);
}

Numbers InterfaceSubject::numbers(Cond variants) const {
    Numbers numbers;
    const auto for_each_stage = [&](const auto& action) {
        for (const Probe& probe : probes_) {
            for (std::size_t i = 0; i < probe.stages.size() && variants.holds(probe.variant); ++i) {
                action(compiler_.stages()[i], probe.variant, probe.stages[i], numbers);
            }
        }
    };
    for_each_stage(learn_numbers);
    for_each_stage(check_offsets);
    return numbers;
}

}  // namespace shv::tool
