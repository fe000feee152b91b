#include "front/analysis/interface_rules.hpp"

#include "front/analysis/constants.hpp"
#include "front/analysis/extents.hpp"
#include "front/analysis/specifiers.hpp"

namespace shv::tool {
namespace {

using Placed = Context::Placed;
constexpr Hash unknown_size = 1;

bool certainly_apart(const Placed& a, const Placed& b) {
    if (a.storage != b.storage) return true;
    if (!a.start.known() || !b.start.known() || !a.most_slots.known() || !b.most_slots.known()) return false;
    return a.start.number + a.most_slots.number <= b.start.number ||
           b.start.number + b.most_slots.number <= a.start.number;
}

/// Obliges a declaration together with each earlier one that it may collide with.
void place(Context& context, CoverRule rule, std::vector<Placed>& earlier_ones, Placed placed) {
    for (const Placed& earlier : earlier_ones) {
        if (certainly_apart(earlier, placed)) continue;
        Fingerprint both = placed.fingerprint.within(earlier.fingerprint.domain());
        extend(both, earlier.fingerprint);
        extend(both, Cond::always(), earlier.token);
        context.oblige(rule, placed.token, both, rule == CoverRule::captures);
    }
    earlier_ones.push_back(std::move(placed));
}

void place_location(Context& context, const Variable& variable, const Variable& owner, Fingerprint& own_fingerprint) {
    const Cond when = variable.when & owner.when;
    const Fact<Value> slots =
        weigh(*variable.type, when, {}, owner.storage == Storage::uniform ? uniform_locations : varying_locations);
    Value most = Value::of(1);
    for (const auto& [here, count] : slots) most = larger(most, count * element_count(*owner.type, {}));
    Fingerprint fingerprint(when, mix(variable.hash(), owner.hash()));
    extend(fingerprint, slots);
    context.split(own_fingerprint, CoverRule::locations, &variable == &owner ? slots : Fact<Value>());
    place(context, CoverRule::locations, context.located,
          {variable.token, owner.storage, variable.layout->location, most, std::move(fingerprint)});
}

/// Members either all have locations, or follow each other from the block's or from the last one stated.
void block_locations(Context& context, const Variable& block, Fingerprint& fingerprint) {
    Cond some;
    Cond not_all;
    for (const Variable* member : block.type->aggregate->members) {
        (member->layout->location.present() ? some : not_all) |= member->when & block.when;
    }
    if (!some.possible() || !applies(CoverRule::locations)) return;
    extend(fingerprint, some, 1);
    for (const Variable* member : block.type->aggregate->members) {
        if (member->layout->location.present() && member->when.meets(block.when))
            place_location(context, *member, block, fingerprint);
    }
    if (!block.layout->location.present()) return extend(fingerprint, some & not_all, 2);
    Fingerprint mixed = member_sequence(*block.type->aggregate, some & not_all);
    extend(mixed, block.when, block.hash());
    extend(fingerprint, mixed);
    place(context, CoverRule::locations, context.located, {block.token, block.storage, {}, {}, std::move(mixed)});
}

/// An explicit offset must not fall inside the members before it.
void member_offsets(Context& context, const Variable& block) {
    const Aggregate& aggregate = *block.type->aggregate;
    const auto is_placed = [](const Variable* member) { return member->layout->offset.present(); };
    if (!applies(CoverRule::member_offsets) || std::ranges::none_of(aggregate.members, is_placed)) return;
    const Numbers none;
    for (const auto& member :
         BlockLayout(*block.layout, none).members(aggregate, block.layout->order, block.when).members) {
        if (!is_placed(member.variable)) continue;
        const Value offset = member.variable->layout->offset;
        Fingerprint fingerprint = member.free_from.map([&](Value free) {
            return free.known() && offset.known() ? hash_of(free.number > offset.number) : free.hash();
        });
        extend(fingerprint, member.offset);
        extend(fingerprint, Cond::always(), mix(member.variable->hash(), block.hash()));
        context.oblige(CoverRule::member_offsets, member.variable->token, fingerprint);

        // glslang does not look when the packing comes from a `layout(std140) uniform;` statement.
        if (!offset.known()) continue;
        const auto is_past = [&](Value at) { return at.known() && at.number > offset.number; };
        context.fault(member.variable->token, member.free_from.where(is_past),
                      "this offset lies inside the members before it");
        if (member.variable->layout->align.present() || block.layout->align.present()) continue;
        context.fault(member.variable->token, member.offset.where(is_past) - member.free_from.where(is_past),
                      "this offset is not a multiple of the member's alignment");
    }
}

void block_rules(Context& context, const Variable& block, Fingerprint& fingerprint) {
    const Aggregate& aggregate = *block.type->aggregate;
    // glslang checks each member against the block once the whole declaration has been read.
    for (const Variable* member : aggregate.members) {
        context.oblige(CoverRule::members, member->token, member->when & block.when, mix(member->hash(), block.hash()));
        const BuiltinType& type = member->type->builtin;
        const bool is_discrete =
            type.scalar == Scalar::integer || type.scalar == Scalar::unsigned_integer || type.bytes == 8;
        if (is_discrete && block.storage == Storage::in && context.text.stage == Stage::fragment &&
            !member->specifier().has("flat")) {
            context.fault(member->token, member->when & block.when,
                          concat("'", member->name->text, "' cannot be interpolated, so it must be flat"));
        }
    }
    context.split(fingerprint, CoverRule::members, aggregate.has_inner_unsized);
    if (block.storage == Storage::buffer) {
        context.fault(block.token, aggregate.has_inner_unsized & block.when,
                      "only the last member of a storage block can be unsized");
    }
    block_locations(context, block, fingerprint);
    member_offsets(context, block);
    if (!block.type->name.starts_with("gl_")) return;

    for (const auto& [name, when] : context.builtins_used) {
        const bool per_vertex = name == "gl_in" || name == "gl_out" || contains(name, "Position") ||
                                contains(name, "Point") || contains(name, "Distance") || contains(name, "Clip") ||
                                contains(name, "Color") || contains(name, "Coord");
        if (per_vertex)
            context.oblige(CoverRule::use_before_redeclaration, block.token, when & block.when, hash_text(name));
    }
    Fingerprint members = member_sequence(aggregate, block.when);
    extend(members, block.when, block.hash());
    extend(fingerprint, members);
    context.split(fingerprint, CoverRule::builtin_blocks, context.builtin_blocks);
    extend(context.builtin_blocks, members);
}

/// A counter without an offset follows the last one of its binding.
void atomic_counter(Context& context, const Variable& counter) {
    const Layout& layout = *counter.layout;
    Fact<Value>& next = context.atomic_offsets.try_emplace(layout.binding, Cond::always(), Value::of(0)).first->second;
    if (layout.offset.present()) next.set(counter.when, layout.offset);
    if (counter.name == nullptr) return;
    const Value bytes = element_count(*counter.type, {}) * Value::of(4);
    for (const auto& [when, offset] : next.within(counter.when)) {
        context.oblige(CoverRule::atomic_offsets, counter.token, when, offset.hash());
        place(context, CoverRule::atomic_offsets, context.counters,
              {counter.token, counter.storage, offset, bytes, {when, mix(counter.hash(), offset.hash())}});
    }
    next.update(counter.when, [&](Value offset) { return offset + bytes; });
}

void transform_feedback(Context& context, const Variable& output, Fingerprint& own_fingerprint) {
    const Aggregate* aggregate = output.type->aggregate;
    const auto has_xfb = [](const Variable* v) { return v->layout->captures() || v->layout->xfb_buffer.present(); };
    if (!output.layout->captures() && (aggregate == nullptr || std::ranges::none_of(aggregate->members, has_xfb)))
        return;
    Fingerprint fingerprint(output.when, output.hash());
    if (aggregate != nullptr) extend(fingerprint, member_sequence(*aggregate, output.when));
    context.split(own_fingerprint, CoverRule::captures, fingerprint);
    context.oblige(CoverRule::captures, output.token, fingerprint, true);
    place(context, CoverRule::captures, context.captured, {output.token, Storage::out, {}, {}, std::move(fingerprint)});
}

void check_size_after_use(Context& context, const Variable& array, const Fact<Value>& highest_index) {
    if (!array.type->is_array() || !applies(CoverRule::implicit_sizes)) return;
    const Value size = array.type->sizes[0];
    for (const auto& [when, index] : highest_index) {
        context.oblige(CoverRule::implicit_sizes, array.token, when, mix(index.hash(), size.hash()));
        if (index.known() && size.known() && index.number >= size.number) {
            context.fault(
                array.token, when,
                concat("'", array.name->text, "' gets size ", size.number, " after index ", index.number, " was used"));
        }
    }
}

/// glslang lets several statements each give a part of the work group's size. Drivers want all to give the same.
void local_size(Context& context, Cond when) {
    Fingerprint size(when, 0);
    bool stated = false;
    for (const std::string_view key : {"local_size_x", "local_size_y", "local_size_z"}) {
        Fact<Value> value(when, Value::of(1));
        for (const LayoutEntry& entry : context.unit->specifier->layout) {
            if (!entry.key->is(key)) continue;
            value = value_of(context, entry.value, when);
            stated = true;
        }
        // A size that the analysis cannot work out may be equal to any.
        size.fold(value, [](Hash hash, Value v) {
            return v.known() && hash != unknown_size ? mix(hash, v.number) : unknown_size;
        });
    }
    if (!stated) return;
    for (const auto& [here, now] : size) {
        const Cond differs = context.local_size.where(
            [now = now](Hash old) { return old != now && old != unknown_size && now != unknown_size; });
        context.fault(context.unit->begin, here & differs, "this work group size differs from the one before");
        context.local_size.set(here, now);
    }
}

}  // namespace

void split_by_builtin_state(Context& context, const Name* name, Fingerprint& fingerprint) {
    context.split(fingerprint, CoverRule::use_before_redeclaration, context.builtins_used[name->text]);
    context.split(fingerprint, CoverRule::implicit_sizes, context.builtin_indices[name->text]);
    context.split(fingerprint, CoverRule::builtin_blocks, context.builtin_blocks);
    extend(fingerprint, context.symbols.resolve(name, context.unit->when).map([](const Symbol* s) {
        return s != nullptr ? s->hash : 0;
    }));
}

void add_to_interface(Context& context, Variable& variable, Fingerprint& fingerprint) {
    const Storage storage = variable.storage;
    const bool is_varying = storage == Storage::in || storage == Storage::out;
    if (variable.name != nullptr && variable.name->text.starts_with("gl_")) {
        split_by_builtin_state(context, variable.name, fingerprint);
        check_size_after_use(context, variable, context.builtin_indices[variable.name->text].within(variable.when));
    }
    if (variable.is_block()) block_rules(context, variable, fingerprint);
    if (variable.type->builtin.scalar == Scalar::atomic_counter) atomic_counter(context, variable);
    if (variable.name == nullptr && !variable.is_block()) return;
    if (!is_varying && storage != Storage::uniform && storage != Storage::buffer) return;

    context.model.interface.push_back(&variable);
    if (variable.layout->location.present()) place_location(context, variable, variable, fingerprint);
    if (storage == Storage::out) transform_feedback(context, variable, fingerprint);
    if (is_varying && variable.type->is_array())
        context.split(fingerprint, CoverRule::stage_layout, context.stage_layout);
    if (variable.layout->binding.present() && variable.type->aggregate != nullptr && !variable.is_block()) {
        extend(fingerprint, weigh(*variable.type, variable.when, {}, std::mem_fn(&BuiltinType::is_opaque)));
    }
}

void layout_statement(Context& context, Fingerprint& fingerprint) {
    const Unit& unit = *context.unit;
    const Storage storage = storage_of(*unit.specifier, context.text.stage, Storage::temporary);
    extend(fingerprint, unit.when, qualifier_hash(*unit.specifier));
    Fact<const Layout*>& defaults =
        context.layout_defaults.try_emplace(storage, Cond::always(), context.model.layout({})).first->second;
    for (const auto& [when, layout] : layout_of(context, *unit.specifier, unit.when, fingerprint)) {
        const Layout& stated = *layout;
        defaults.update(when, [&](const Layout* old) {
            return context.model.layout(with_defaults(with_defaults({}, stated), *old));
        });
        if (stated.captures()) {
            Fingerprint stride(when, stated.hash());
            extend(stride, defaults);
            context.oblige(CoverRule::captures, unit.begin, stride, true);
            place(context, CoverRule::captures, context.captured,
                  {unit.begin, Storage::out, {}, {}, std::move(stride)});
        }
        if (stated.others == 0) continue;
        local_size(context, when);
        // It may contradict an earlier statement, the size of an earlier array, or an index already used.
        context.split(fingerprint, CoverRule::stage_layout, context.stage_layout.within(when));
        for (const Variable* array : context.model.interface) {
            if (array->storage != storage || !array->type->is_array()) continue;
            Fingerprint both(when & array->when, mix(stated.others, array->hash()));
            extend(both, array->highest_index);
            context.oblige(CoverRule::stage_layout, unit.begin, both);
        }
        for (const char* name : {"gl_in", "gl_out", "gl_WorkGroupSize"}) {
            context.split(fingerprint, CoverRule::stage_layout, context.builtins_used[name]);
            context.split(fingerprint, CoverRule::stage_layout, context.builtin_indices[name]);
        }
        context.split(fingerprint, CoverRule::builtin_blocks, context.builtin_blocks);
        extend(context.stage_layout, when, mix(stated.others, storage));
    }
}

void redeclare(Context& context, Variable& earlier, Variable& later, Cond when) {
    if (!when.possible() || !earlier.type->is_unsized() || !later.type->is_array()) return;
    earlier.superseded |= when;
    later.used |= earlier.used & when;
    for (const Use& use : earlier.uses) later.uses.push_back({use.function, use.when & when});
    for (const auto& [here, index] : earlier.highest_index.within(when)) {
        later.highest_index.set(here, index);
    }
    check_size_after_use(context, later, earlier.highest_index.within(when));
}

}  // namespace shv::tool
