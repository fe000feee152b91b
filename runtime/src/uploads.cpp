#include "uploads.hpp"

#include <algorithm>

namespace shv::detail {
namespace {

[[gnu::noinline]] void send_with_bound(const Gl& gl, gl::Name name, const Uploader& upload, int location, int count,
                                       const void* data) {
    gl.with_bound(name, [&] { upload(location, count, data); });
}

/// Uploads to the bound program if `name` is 0, and otherwise to that program, whichever is bound.
[[gnu::always_inline]] inline void send(const Gl& gl, gl::Name name, const Uploader& upload, int location,
                                        std::uint32_t count, const void* data) {
    if (name == 0) return upload(location, static_cast<int>(count), data);
    if (upload.to_named == nullptr) return send_with_bound(gl, name, upload, location, static_cast<int>(count), data);
    upload(name, location, static_cast<int>(count), data);
}

int int_at(const std::byte* bytes, std::uint32_t element) {
    int number = 0;
    std::memcpy(&number, bytes + element * sizeof number, sizeof number);
    return number;
}

/// GL would refuse the whole array for one unit that it does not have.
bool has_unit(const Binding& binding, int unit) { return unit >= 0 && unit < binding.preset->unit_count; }

/// What an element that the game has set is to become, or null if it is to stay.
const void* value_to_send(ProgramState& program, Slot& slot, const Binding& binding, std::uint32_t element) {
    if (binding.unit < 0) return slot.bytes.data() + element * slot.element_size();
    if (const int unit = int_at(slot.bytes.data(), element); has_unit(binding, unit))
        return &(slot.valid_units[element] = unit);
    program.library->report_once("the unit that is set for uniform '" + program.library->uniform_names[slot.name] +
                                 "' in program " + program.name + " is not one of the driver's " +
                                 std::to_string(binding.preset->unit_count));
    const auto valid = slot.valid_units.find(element);
    return valid != slot.valid_units.end() ? &valid->second : nullptr;
}

/// An element's location need not be the first one's plus its index, and is -1 in a tail that the driver has dropped.
int location_of(const Gl& gl, const LinkedProgram& variant, Binding& binding, std::uint32_t element) {
    const auto [known, is_new] = binding.preset->locations.try_emplace(element);
    if (is_new)
        known->second = gl.GetUniformLocation(variant.name,
                                              (binding.preset->gl_name + '[' + std::to_string(element) + ']').c_str());
    return known->second;
}

/// Only the elements that the game has set may change. Each run of elements whose value in GL is known goes in one
/// call, so that most start at the array's own location.
void update_preset(ProgramState& program, LinkedProgram& variant, std::uint32_t index, gl::Name name) {
    LibraryState& library = *program.library;
    Slot& slot = program.slots[index];
    Binding& binding = variant.bindings[index];
    std::vector<bool>& is_known = binding.preset->is_known;
    const std::size_t size = slot.element_size();
    const std::uint32_t end = std::min(slot.extent, binding.array_size);
    for (std::uint32_t first = 0, at = 0; first < end; first = ++at) {
        std::uint32_t changed_end = first;
        for (; at < end && (is_known[at] || slot.is_set[at]); ++at) {
            const void* value = slot.is_set[at] ? value_to_send(program, slot, binding, at) : nullptr;
            if (value == nullptr || (is_known[at] && std::memcmp(binding.shadow.data() + at * size, value, size) == 0))
                continue;
            std::memcpy(binding.shadow.data() + at * size, value, size);
            is_known[at] = true;
            changed_end = at + 1;
        }
        if (changed_end == first) continue;
        if (const int location = first == 0 ? binding.location : location_of(library.gl, variant, binding, first);
            location >= 0)
            send(library.gl, name, binding.upload, location, changed_end - first, binding.shadow.data() + first * size);
    }
}

std::uint64_t SlotKinds::*kind_of(const Binding& binding, Type type) {
    if (binding.array_size > 1 || binding.preset || type.scalar == Scalar::double_) return &SlotKinds::others;
    if (type.columns == 1)
        return std::array{&SlotKinds::scalars, &SlotKinds::pairs, &SlotKinds::triples,
                          &SlotKinds::quads}[type.rows - 1U];
    return type == types::mat4   ? &SlotKinds::matrices4
           : type == types::mat3 ? &SlotKinds::matrices3
                                 : &SlotKinds::others;
}

/// For a variant that may or may not be bound.
[[gnu::always_inline]] inline void update(ProgramState& program, LinkedProgram& variant, std::uint32_t slot,
                                          bool is_bound) {
    if (slot >= variant.bindings.size()) return;
    const gl::Name name = is_bound ? 0 : variant.name;
    update_slots(program, variant, slot - slot % 64, bit_of_slot(slot), name,
                 [&](const Route& route, int location, bool /*is_matrix*/) {
                     send(program.library->gl, name, variant.bindings[slot].upload, location, 1, route.value);
                 });
}

[[gnu::noinline]] void update_other(ProgramState& program, Ticket ticket, std::uint32_t slot) {
    update(program, program.variant(ticket), slot, false);
}

}  // namespace

void update_slowly(ProgramState& program, LinkedProgram& variant, std::uint32_t slot, gl::Name name) {
    const Slot& source = program.slots[slot];
    Binding& binding = variant.bindings[slot];
    // Comparing a long array takes time, and only single values change without a new version.
    if (source.is_set.size() > 1 && std::exchange(binding.version, source.version) == source.version) return;
    if (binding.preset) return update_preset(program, variant, slot, name);
    const std::uint32_t count = std::min(source.extent, binding.array_size);
    if (std::memcmp(binding.shadow.data(), source.bytes.data(), count * source.element_size()) == 0) return;
    std::memcpy(binding.shadow.data(), source.bytes.data(), count * source.element_size());
    send(program.library->gl, name, binding.upload, binding.location, count, source.bytes.data());
}

void update_past_64(ProgramState& program, LinkedProgram& variant, std::uint64_t slots) {
    for (std::uint32_t first = 64; first < variant.bindings.size(); first += 64)
        update_slots(program, variant, first, slots, 0, send_to_bound);
}

void make_routes(ProgramState& program) {
    for (std::size_t slot = 0; slot < program.slots.size(); ++slot) {
        if (slot == program.routes.size()) {
            program.routes.push_back({.offset = program.singles_size});
            program.singles_size += sizeof(int) + program.slots[slot].element_size();
        }
        program.routes[slot].value = program.slots[slot].bytes.data();
    }
}

void start_uploads(ProgramState& program, LinkedProgram& variant) {
    variant.singles.assign(program.singles_size, {});
    for (std::uint32_t index = 0; index < variant.bindings.size(); ++index) {
        const Slot& slot = program.slots[index];
        Binding& binding = variant.bindings[index];
        variant.more_kinds.resize(index / 64);
        if (binding.location < 0) continue;
        const auto kind = kind_of(binding, slot.type);
        kinds_of(variant, index).*kind |= bit_of_slot(index);
        program.routes[index].upload = binding.upload.to_bound;
        std::memcpy(&variant.singles[program.routes[index].offset], &binding.location, sizeof(int));
        if (kind == &SlotKinds::others) binding.shadow.resize(binding.array_size * slot.element_size());
        if (binding.preset) binding.preset->is_known.assign(binding.array_size, binding.unit >= 0);
        if (binding.unit < 0) continue;
        for (std::uint32_t element = 0; element < binding.array_size; ++element) {
            const int unit = binding.unit + static_cast<int>(element);
            std::memcpy(&binding.shadow[element * sizeof unit], &unit, sizeof unit);
        }
        binding.upload(binding.location, static_cast<int>(binding.array_size), binding.shadow.data());
    }
    bring_up_to_date(program, variant, all_slots);
}

int unit_of(const Slot& slot, const Binding& binding, std::uint32_t element) {
    const int set = int_at(slot.bytes.data(), element);
    if (slot.is_set[element] && has_unit(binding, set)) return set;
    if (const auto valid = slot.valid_units.find(element); valid != slot.valid_units.end()) return valid->second;
    return binding.shadow.empty() ? binding.unit + static_cast<int>(element) : int_at(binding.shadow.data(), element);
}

}  // namespace shv::detail

void shv_detail_changed(shv_detail_table* table, std::uint64_t ticket, std::uint32_t slot) {
    using namespace shv::detail;
    ProgramState& program = state_of(*table);
    if (ticket == held) {
        mark_of(program, slot) = 1;
        return;
    }
    // A game that binds programs itself may draw with a variant other than the one that it used last.
    if (ticket != program.current) update_other(program, ticket, slot);
    ++program.changes;
    if (LinkedProgram* current = program.current_variant) {
        current->changes_seen = program.changes;
        update(program, *current, slot, ticket == program.current && program.library->is_surely_bound(*current));
    }
}
