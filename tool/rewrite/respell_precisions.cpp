// The desktop computes everything in the highest precision. ES has lower defaults, or none.
#include "front/preprocess/stage_files.hpp"
#include "rewrite/declarators.hpp"
#include "rewrite/pass.hpp"

namespace shv::tool {
namespace {

/// Where a precision statement outside all functions says that `float` has one of these precisions.
Cond states_for_float(const Module& module, std::string_view precisions) {
    Cond when;
    for (const Unit& unit : module.syntax->units) {
        if (unit.kind != Unit::Kind::precision || unit.frame->scope != 0 || !unit.specifier->type->is("float"))
            continue;
        for_each_qualifier(module, unit, precisions, [&](std::uint32_t /*token*/) { when |= unit.when; });
    }
    return when;
}

/// Where a float is declared that has no precision. Without a target, only our library's count: it may be included
/// ahead of the shader's own statement.
Cond lacks_float_precision(const Rewriting& stage) {
    Cond when;
    for (const Variable& variable : stage.module.model.variables) {
        if (variable.type->builtin.scalar != Scalar::real || !variable.precision.empty()) continue;
        const Origins& origins = stage.text.origins;
        if (stage.has_target ||
            is_in_library(origins.file_of(origins.use_site(stage.text.tokens[variable.token].origin)).location))
            when |= variable.when;
    }
    return when;
}

/// The shader's own statements come later, and so still apply to what follows them.
void state_precisions(Rewriting& stage) {
    const bool is_fragment = stage.is(Stage::fragment);
    Cond float_lacks = is_fragment ? lacks_float_precision(stage) : Cond::never();
    if (is_fragment && stage.has_target) float_lacks |= !states_for_float(stage.module, "lowp mediump highp");
    stage.edits.prepend(float_lacks, "precision highp float;");
    if (!stage.has_target) return;

    // All stages must raise the same defaults, or a uniform that they share would differ.
    Cond from_desktop;
    for (const Module& module : stage.program)
        from_desktop |= module.text.written_version.where([](Version v) { return !v.es; });
    Cond has_highp = Cond::always();
    if (is_fragment && stage.target.version.is_legacy()) {
        // An author who states only lower precisions may be writing for devices that have no higher one.
        const Cond avoids_highp = (!float_lacks) - states_for_float(stage.module, "highp");
        if (avoids_highp.meets(from_desktop))
            has_highp = (!avoids_highp) | stage.space.driver_defines("GL_FRAGMENT_PRECISION_HIGH");
    }
    if (is_fragment) stage.edits.prepend((from_desktop | float_lacks) & has_highp, "precision highp int;");

    std::map<std::string_view, Cond> opaque_types;
    for (const Variable& variable : stage.module.model.variables) {
        if (variable.type->builtin.scalar != Scalar::sampler && variable.type->builtin.scalar != Scalar::image)
            continue;
        const bool has_low_default = is_among(variable.type->name, "sampler2D samplerCube samplerExternalOES");
        if (variable.precision.empty() || has_low_default)
            opaque_types[variable.type->name] |= has_low_default ? variable.when & from_desktop : variable.when;
    }
    for (const auto& [type, when] : opaque_types)
        stage.edits.prepend(when & has_highp, concat("precision highp ", type, ';'));
}

/// They mean nothing on the desktop, where old versions lack the words and others allow them on fewer types than ES.
void drop_precisions(Rewriting& stage) {
    const Cond when =
        stage.target.has(Feature::precisions) ? stage.written_for(std::mem_fn(&Version::es)) : Cond::always();
    if (!when.possible()) return;
    for (const Unit& unit : stage.module.syntax->units) {
        if (unit.kind == Unit::Kind::precision) {
            // In a function the semicolon stays, since the statement may be all that an `if` controls.
            stage.edits.remove(unit.begin, unit.frame->scope == 0 ? unit.end : unit.end - 1, unit.when & when);
        } else if (unit.specifier != nullptr && unit.specifier->first >= unit.begin) {
            remove_qualifiers(stage.edits, stage.module, unit, "lowp mediump highp", unit.when & when);
        }
    }
}

}  // namespace

void respell_precisions(Rewriting& stage) {
    if (stage.target.version.es) {
        state_precisions(stage);
    } else if (stage.has_target) {
        drop_precisions(stage);
    }
}

}  // namespace shv::tool
