#include "values.hpp"

#include <algorithm>
#include <charconv>

#include "type_names.hpp"

namespace shv::detail {
namespace {

/// Calls `send(location, count, data)`. It starts at the array's first element wherever it can, since a location in a
/// tail that the driver has optimised away is an error.
template <class Send>
void upload(const Slot& slot, const Binding& binding, const Send& send) {
    const std::uint32_t end = std::min(slot.extent, binding.array_size);
    if (slot.is_set.empty()) return send(binding.location, static_cast<int>(end), slot.bytes.data());
    for (std::uint32_t first = 0, last = 0; first < end; first = last + 1) {
        for (last = first; last < end && slot.is_set[last];) ++last;
        if (last > first)
            send(binding.location + static_cast<int>(first), static_cast<int>(last - first),
                 slot.bytes.data() + first * slot.element_size());
    }
}

/// For a variant that may or may not be bound.
[[gnu::noinline]] void upload_unbound(const Gl& gl, gl::Name name, const Slot& slot, const Binding& binding) {
    if (slot.upload.to_named == nullptr) return gl.with_bound(name, [&] { upload(slot, binding, slot.upload); });
    upload(slot, binding, [&](int location, int count, const void* data) { slot.upload(name, location, count, data); });
}

void send(const ProgramState& program, const LinkedProgram& variant, std::uint32_t index) {
    const Binding& binding = variant.bindings[index];
    if (binding.location < 0) return;
    const Slot& slot = program.slots[index];
    const LibraryState& library = *program.library;
    if (library.bound == &variant) return upload(slot, binding, slot.upload);
    if (slot.upload.to_named == nullptr || !slot.is_set.empty())
        return upload_unbound(library.gl, variant.name, slot, binding);
    slot.upload(variant.name, binding.location, static_cast<int>(std::min(slot.extent, binding.array_size)),
                slot.bytes.data());
}

/// A game that binds programs itself may draw with a variant other than the one that it used last.
[[gnu::noinline]] void send_to_both(const ProgramState& program, const LinkedProgram& variant, std::uint32_t index) {
    if (variant.state == LinkedProgram::State::linked) send(program, variant, index);
    if (program.current != nullptr) send(program, *program.current, index);
}

/// Returns whether anything changed.
bool store(Slot& slot, std::uint32_t first, const Scalars& scalars) {
    const std::size_t capacity = slot.bytes.size() / slot.element_size();
    if (first >= capacity || scalars.count == 0) return false;
    const std::size_t count = std::min(scalars.count / slot.type.components(), capacity - first);
    std::byte* target = slot.bytes.data() + first * slot.element_size();
    bool differs = first + count > slot.extent;
    const auto copy = [&](const void* source, std::size_t size) {
        differs = differs || std::memcmp(target, source, size) != 0;
        std::memcpy(target, source, size);
        target += size;
    };
    for (std::size_t i = 0; scalars.scalar == Scalar::bool_ && i < count * slot.type.components(); ++i) {
        const std::int32_t as_int = static_cast<const bool*>(scalars.data)[i] ? 1 : 0;
        copy(&as_int, sizeof as_int);
    }
    if (scalars.scalar != Scalar::bool_) copy(scalars.data, count * slot.element_size());
    for (std::size_t i = first; i < first + count && !slot.is_set.empty(); ++i) {
        differs = differs || !slot.is_set[i];
        slot.is_set[i] = true;
    }
    slot.extent = std::max(slot.extent, static_cast<std::uint32_t>(first + count));
    return differs;
}

bool fits(const Slot& slot, const Scalars& scalars) {
    // C has no bool arrays to speak of, and GL itself takes ints for them.
    const bool same_kind =
        scalars.scalar == slot.type.scalar || (scalars.scalar == Scalar::int_ && slot.type.scalar == Scalar::bool_);
    const bool is_array = slot.bytes.size() > slot.element_size();
    const std::uint32_t components = slot.type.components();
    if (scalars.components != 0) return same_kind && scalars.components == components;
    return same_kind && (is_array ? scalars.count % components == 0 : scalars.count == components);
}

}  // namespace

void changed(EntryTable& table, LinkedProgram* variant, std::uint32_t slot) {
    ProgramState& program = state_of(table);
    program.slots[slot].changed_at = ++program.clock;
    LinkedProgram* current = program.current;
    if (current != nullptr) current->current_at = program.clock;
    if (variant != current && variant != nullptr) [[unlikely]] {
        return send_to_both(program, *variant, slot);
    }
    if (current != nullptr) send(program, *current, slot);
}

bool assign(EntryTable& table, LinkedProgram* variant, AnyUniform uniform, Scalars scalars) {
    ProgramState& program = state_of(table);
    if (uniform.index >= program.count) return false;
    Entry& entry = program.entries[uniform.index];
    if (!entry.exists) return true;
    bool fitted = false;
    for (std::uint32_t index = entry.slot; index != pack::none; index = program.slots[index].next_type) {
        Slot& slot = program.slots[index];
        if (!fits(slot, scalars)) continue;
        fitted = true;
        if (store(slot, uniform.element, scalars)) changed(table, variant, index);
        const bool is_plain =
            slot.extent > 0 && slot.is_set.empty() && program.slots[entry.slot].next_type == pack::none;
        if (is_plain) entry.ready_shape = shape_of(slot.type);
    }
    if (!fitted && !scalars.is_checked) {
        program.library->report_once("the value does not fit the type of uniform '" +
                                     program.library->uniform_names[uniform.index] + "' in program " + program.name);
    }
    return fitted;
}

AnyUniform look_up(EntryTable& table, std::string_view name) {
    LibraryState& library = *state_of(table).library;
    AnyUniform uniform{library.uniform_names.find(name)};
    if (uniform) return uniform;
    if (const std::size_t open = name.rfind('['); open != std::string_view::npos && name.ends_with(']')) {
        const auto [end, error] = std::from_chars(&name[open] + 1, &name.back(), uniform.element);
        if (error == std::errc() && end == &name.back())
            uniform.index = library.uniform_names.find(name.substr(0, open));
    }
    if (!uniform && library.unknown_uniforms.find(name) == NameTable::none) {
        library.unknown_uniforms.add(name);
        library.report_once("no program has a uniform '" + std::string(name) + "'");
    }
    return uniform;
}

std::uint32_t slot_of(const ProgramState& program, const pack::Uniform& uniform) {
    const OpenPack& pack = program.library->pack;
    const Entry& entry = program.entries[pack.handles[uniform.name]];
    const Type type = type_named(pack.reader[uniform.type]);
    std::uint32_t index = entry.exists ? entry.slot : pack::none;
    while (index != pack::none && program.slots[index].type != type) index = program.slots[index].next_type;
    return index;
}

namespace {

void make_slot(ProgramState& program, const pack::Uniform& uniform) {
    const OpenPack& pack = program.library->pack;
    Entry& entry = program.entries[pack.handles[uniform.name]];
    std::uint32_t index = slot_of(program, uniform);
    if (index == pack::none) {
        index = static_cast<std::uint32_t>(program.slots.size());
        Slot& added = program.slots.emplace_back();
        added.type = type_named(pack.reader[uniform.type]);
        added.next_type = entry.exists ? entry.slot : pack::none;
        entry = {nullptr, 0, true, index};
    }
    Slot& slot = program.slots[index];
    const std::size_t size = std::max<std::size_t>(uniform.array_size, slot.bytes.size() / slot.element_size());
    slot.bytes.resize(size * slot.element_size());
    if (size > 1 && ((uniform.flags & pack::has_initializer) != 0 || !slot.is_set.empty())) {
        if (slot.is_set.empty()) slot.is_set.assign(slot.extent, true);
        slot.is_set.resize(size);
        entry.ready_shape = 0;
    }
    entry.value = program.slots[entry.slot].bytes.data();
    if (uniform.effect_bit != pack::none) program.bit_slots[uniform.effect_bit] = index;
}

}  // namespace

void make_slots(ProgramState& program) {
    const pack::Reader& reader = program.library->pack.reader;
    program.entry_storage.resize(program.library->uniform_names.size());
    program.entries = program.entry_storage.data();
    program.count = program.library->uniform_names.size();
    program.has_slots = true;
    if (!program.editions) return;
    for (const pack::Edition& edition : {program.editions->main, program.editions->uber.value_or(pack::Edition())}) {
        for (const pack::Uniform uniform : reader[edition.uniforms]) make_slot(program, uniform);
    }
    for (auto& [text, variant] : program.by_text) variant->bindings.resize(program.slots.size());
}

void feed_bits(ProgramState& program, Mask mask, Mask bits) {
    for (Mask differing = (mask ^ program.bits_fed) & bits; differing != 0; differing &= differing - 1) {
        const auto bit = static_cast<std::uint32_t>(std::countr_zero(differing));
        const bool is_on = (mask >> bit & 1) != 0;
        Slot& slot = program.slots[program.bit_slots.find(bit)->second];
        store(slot, 0, {&is_on, 1, Scalar::bool_, 1, true});
        slot.changed_at = ++program.clock;
        program.bits_fed ^= Mask{1} << bit;
    }
}

void bring_up_to_date(const ProgramState& program, LinkedProgram& variant) {
    for (const std::uint32_t index : variant.slots) {
        const Slot& slot = program.slots[index];
        if (slot.changed_at > variant.current_at) upload(slot, variant.bindings[index], slot.upload);
    }
    variant.current_at = program.clock;
}

}  // namespace shv::detail
