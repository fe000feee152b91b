#include "emit/built_program.hpp"

#include <bit>

#include "condition/queries.hpp"
#include "project/describe.hpp"

namespace shv::tool {
namespace {

std::vector<Cond> interface_conditions(const Interface& interface) {
    std::vector<Cond> conds;
    for (const auto* entries : {&interface.uniforms, &interface.attributes, &interface.outputs}) {
        for (const Entry& entry : *entries) conds.push_back(entry.when);
    }
    for (const BlockEntry& block : interface.blocks) {
        conds.push_back(block.when);
        for (const auto& size : block.sizes) conds.push_back(size.when);
        for (const Entry& member : block.members) conds.push_back(member.when);
    }
    return conds;
}

}  // namespace

void summarise(BuiltProgram& program) {
    const EffectSpace& space = *program.space;
    std::vector<Cond> conds = interface_conditions(program.interface);
    program.descriptions.clear();
    for (const Cond cond : conds) {
        constexpr std::size_t readable_terms = 16;
        const auto [known, is_new] = program.descriptions.try_emplace(cond);
        if (!is_new) continue;
        if (Description description = describe(cond, space, readable_terms); description.complete)
            known->second = std::move(description.text);
    }
    for (const auto& stage : program.fragments) {
        for (const TextFragment& fragment : stage) conds.push_back(fragment.when);
    }
    const std::uint64_t tested = mask_of(support(conds));
    program.effect_bits = 0;
    for (const Effect& effect : space.project().effects) {
        if ((effect.mask() & tested) != 0) program.effect_bits |= effect.mask();
    }
    program.legal = project_onto(space.legal(), program.effect_bits);
    program.variants = count(program.legal, static_cast<unsigned>(std::popcount(program.effect_bits)));
}

}  // namespace shv::tool
