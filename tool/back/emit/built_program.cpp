#include "back/emit/built_program.hpp"

#include <bit>
#include <set>

#include "base/condition/queries.hpp"
#include "project/describe.hpp"
#include "rewrite/dead_functions.hpp"
#include "rewrite/declarators.hpp"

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

void summarise(BuiltProgram& program) {
    const EffectSpace& space = *program.space;
    std::vector<Cond> conds = interface_conditions(program.interface);
    std::set<Cond> described;
    for (const Cond cond : conds) {
        constexpr std::size_t readable_terms = 16;
        if (!described.insert(cond).second) continue;
        if (Description description = describe(cond, space, readable_terms); description.complete)
            program.descriptions.push_back({cond, std::move(description.text)});
    }
    for (const WrittenStage& stage : program.texts) {
        for (const TextFragment& fragment : stage.packed) conds.push_back(fragment.when);
    }
    const Settings& settings = space.settings();
    const std::uint64_t tested = mask_of(support(conds));
    program.effect_bits = 0;
    for (const Effect& effect : settings.effects) {
        if ((effect.mask() & tested) != 0) program.effect_bits |= effect.mask();
    }
    program.dynamic_bits = effects_read(program) &
                           (program.kind.is_uber ? ~settings.bits_in(Mode::define) : settings.bits_in(Mode::dynamic));
    program.legal = project_onto(space.legal(), program.effect_bits | program.dynamic_bits);
    program.variants = count(project_onto(program.legal, program.effect_bits),
                             static_cast<unsigned>(std::popcount(program.effect_bits)));
}

}  // namespace

void write_program(BuiltProgram& program, const Numbers& numbers, const Bindings& bindings) {
    program.interface = flatten_interface(program.stages, numbers, bindings);
    LayoutEdits layout = plan_layout_edits(program.stages, bindings);
    program.requirements = std::move(layout.requirements);
    for (std::size_t i = 0; i < program.stages.size(); ++i) {
        remove_declarators(layout.by_stage[i], program.stages[i], bindings.left_out(i));
        Edits edits = layout.by_stage[i];
        remove_dead_functions(program.stages[i], edits);
        const std::vector<TextFragment> fragments = write_fragments(edits, *program.space);
        program.texts.push_back({std::move(layout.by_stage[i]), fragments, leave_to_driver(fragments, *program.space)});
    }
    summarise(program);
}

std::uint64_t effects_read(const BuiltProgram& program) {
    std::uint64_t bits = 0;
    for (const Module& stage : program.stages) bits |= stage.text.effects_read;
    return bits;
}

std::vector<RuntimeDefine> runtime_defines(const BuiltProgram& program) {
    std::vector<RuntimeDefine> all;
    for (const Module& stage : program.stages) {
        for (const RuntimeDefine& define : stage.text.runtime_defines) {
            const auto same = std::ranges::find(all, define.name, &RuntimeDefine::name);
            if (same == all.end()) {
                all.push_back(define);
            } else if (same->value != define.value) {
                throw Fatal(
                    stage.text.error(0, concat("run-time define ", define.name->text, " differs between stages")));
            }
        }
    }
    return all;
}

}  // namespace shv::tool
