// Older versions want `invariant` on both sides of a varying, and ES from 300 on forbids it on an input.
#include "rewrite/declarators.hpp"
#include "rewrite/pass.hpp"

namespace shv::tool {
namespace {

void drop_from_inputs(Rewriting& stage) {
    const Module& module = stage.module;
    std::map<const Unit*, Cond> statements;
    for (const Variable* input : module.model.interface) {
        if (input->storage == Storage::in)
            remove_qualifiers(stage.edits, module, *input->unit, "invariant", input->when);
    }
    for (const Unit& unit : module.syntax->units) {
        if (unit.kind != Unit::Kind::requalification || !unit.specifier->has("invariant")) continue;
        if (is_among(unit.declarator.name->text, "gl_FragCoord gl_PointCoord gl_FrontFacing"))
            statements[&unit] = unit.when;
        for (const Reference& name : module.references_at(unit.declarator.token)) {
            if (name.variable != nullptr && name.variable->storage == Storage::in) statements[&unit] |= name.when;
        }
    }
    remove_declarators(stage.edits, module, statements);
    for (std::uint32_t at = 0; at < stage.text.tokens.size(); ++at) {
        if (is_invariant_pragma(stage.text.tokens[at])) stage.edits.remove(at, Cond::always());
    }
}

Cond invariance_of(const Module& module, const Variable& varying) {
    return varying.when & (varying.storage == Storage::out ? varying.invariant | module.text.makes_all_invariant()
                                                           : varying.invariant);
}

/// Makes each varying invariant where its other side is.
void copy_from(Rewriting& stage, const Module& neighbour, Storage own_side) {
    for (const Variable* varying : stage.module.model.interface) {
        if (varying->storage != own_side || varying->is_block()) continue;
        Cond wanted;
        for (const Variable* other : neighbour.model.interface) {
            if (other->name == varying->name &&
                other->storage == (own_side == Storage::in ? Storage::out : Storage::in))
                wanted |= invariance_of(neighbour, *other);
        }
        if (!wanted.possible()) continue;
        insert_after_declaration(stage.edits, stage.module, *varying->unit,
                                 (wanted & varying->when) - invariance_of(stage.module, *varying),
                                 concat(" invariant ", varying->name->text, ';'));
    }
}

}  // namespace

void match_invariance(Rewriting& stage) {
    if (stage.is(Stage::fragment) && !stage.target.has(Feature::invariant_inputs)) drop_from_inputs(stage);
    if (stage.target.has(Feature::one_sided_invariance)) return;
    if (stage.index > 0) copy_from(stage, stage.program[stage.index - 1], Storage::in);
    if (stage.index + 1 < stage.program.size()) copy_from(stage, stage.program[stage.index + 1], Storage::out);
}

}  // namespace shv::tool
