#include "front/analysis/stage_rules.hpp"

#include <unordered_set>

#include "front/analysis/extents.hpp"
#include "front/analysis/specifiers.hpp"

namespace shv::tool {
namespace {

void exclusive_outputs(Context& context) {
    Cond own_outputs;
    for (const Variable* variable : context.model.interface) {
        if (variable->storage == Storage::out && !variable->is_builtin()) own_outputs |= variable->used;
    }
    auto& used = context.builtins_used;
    const Cond clips = used["gl_ClipVertex"];
    const std::array pairs{used["gl_FragColor"] & used["gl_FragData"], used["gl_FragColor"] & own_outputs,
                           used["gl_FragData"] & own_outputs, clips & used["gl_ClipDistance"],
                           clips & used["gl_CullDistance"]};
    context.module.mixes_outputs = pairs[0] | pairs[1] | pairs[2];
    for (std::size_t i = 0; i < pairs.size(); ++i) {
        context.oblige(CoverRule::exclusive_outputs, no_token, pairs[i], i, true);
        context.module.needs_functions_linked |= pairs[i];
    }
}

/// In ES, when there are several fragment outputs, each needs a location.
void es_outputs(Context& context) {
    Cond any;
    Cond several;
    Cond unplaced;
    for (const Variable* variable : context.model.interface) {
        if (variable->storage != Storage::out || variable->is_builtin()) continue;
        several |= any & variable->when;
        any |= variable->when;
        if (!variable->layout->location.present()) unplaced |= variable->when;
    }
    if (context.text.stage == Stage::fragment)
        context.oblige(CoverRule::es_outputs, no_token, several & unplaced, 0, true);
}

/// Clip and cull distances and texture coordinates have limits on the sizes that their indices give them.
void builtin_sizes(Context& context) {
    Fingerprint fingerprint(Cond::always(), 0);
    for (const char* name : {"gl_ClipDistance", "gl_CullDistance"}) {
        extend(fingerprint, context.builtin_indices[name]);
        context.module.needs_functions_linked |= context.module.uses(name);
    }
    if (fingerprint.size() > 1) context.oblige(CoverRule::implicit_sizes, no_token, fingerprint, true);
}

/// Replaces each unsized uniform array by one for each size that its indices give it.
void size_by_use(Context& context) {
    const auto sized = [&](const std::vector<Variable*>& variables, bool may_stay_unsized) {
        std::vector<Variable*> result;
        for (Variable* variable : variables) {
            const bool is_uniform = variable->storage == Storage::uniform || variable->storage == Storage::member;
            if (!variable->type->is_unsized() || !is_uniform || may_stay_unsized) {
                result.push_back(variable);
                continue;
            }
            Fact<Value> highest = variable->highest_index;
            for (const Variable& exported : context.model.variables) {
                if (exported.block == nullptr || exported.unit != variable->unit) continue;
                for (const auto& [when, index] : exported.highest_index) highest.set(when, index);
            }
            highest.add(!highest.domain(), Value::of(0));
            for (const auto& [when, index] : highest.within(variable->when)) {
                if (!index.known() || variable->storage == Storage::member) context.module.sized_by_use = true;
                Variable& copy = context.model.variables.emplace_back(*variable);
                std::vector<Value> sizes = copy.type->sizes;
                sizes[0] = index + Value::of(1);
                copy.when = when;
                copy.type = context.model.with_sizes(*copy.type, std::move(sizes));
                copy.sized_by_use = true;
                result.push_back(&copy);
            }
        }
        return result;
    };
    context.model.interface = sized(context.model.interface, false);
    for (Aggregate& aggregate : context.model.aggregates) {
        aggregate.members = sized(aggregate.members, !aggregate.specifier->has("uniform"));
    }
}

bool is_private(const Unit& unit, Stage stage) {
    const Specifier* specifier = unit.specifier;
    if (unit.frame->function != nullptr || specifier == nullptr || specifier->body != Specifier::Body::none)
        return false;
    const Frame* owner = unit.frame->kind == Frame::Kind::after_declarator ? unit.frame->parent : unit.frame;
    const bool declares = unit.kind == Unit::Kind::variable || unit.kind == Unit::Kind::punctuation;
    return declares && specifier->type != nullptr && owner->kind == Frame::Kind::global &&
           storage_of(*specifier, stage, Storage::temporary) <= Storage::constant;
}

}  // namespace

void find_private_texts(Module& module) {
    // A declaration comes before its uses, so going backwards finds all that the interface builds on.
    std::unordered_set<const Specifier*> wanted;
    const auto is_left_out = [&](const Unit& unit) {
        return is_private(unit, module.text.stage) && !wanted.contains(unit.specifier);
    };
    for (std::size_t i = module.references.size(); i-- > 0;) {
        const Reference& use = module.references[i];
        if (use.variable != nullptr && use.unit->frame->function == nullptr && !is_left_out(*use.unit))
            wanted.insert(&use.variable->specifier());
    }
    for (const Unit& unit : module.syntax->units) {
        if (unit.kind == Unit::Kind::punctuation && is_left_out(unit))
            module.private_texts.push_back({unit.when - module.unparsed, unit.specifier->first, unit.end});
    }
}

void end_of_stage_rules(Context& context) {
    context.first = context.last = static_cast<std::uint32_t>(context.text.tokens.size());
    exclusive_outputs(context);
    es_outputs(context);
    builtin_sizes(context);
    context.oblige(CoverRule::stage_layout, no_token, context.stage_layout, true);
    if (context.text.stage == Stage::compute) {
        context.fault(no_token, !context.local_size.domain(),
                      "a compute shader needs a size, as in layout(local_size_x = 64) in;");
    }
    // Every stage needs one whole compile and link, even if no rule asks for it.
    context.oblige(CoverRule::count, no_token, Cond::always(), 0, true);
    size_by_use(context);
}

}  // namespace shv::tool
