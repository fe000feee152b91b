#include "uploads.hpp"

#include <algorithm>

namespace shv::detail {
namespace {

/// Uploads to the bound program if `name` is 0, and otherwise to that program, whichever is bound.
void send(const Gl& gl, gl::Name name, const Uploader& upload, int location, std::uint32_t count, const void* data) {
    const auto to_bound = [&] { upload(location, static_cast<int>(count), data); };
    if (name == 0) return to_bound();
    if (upload.to_named == nullptr) return gl.with_bound(name, to_bound);
    upload(name, location, static_cast<int>(count), data);
}

int int_at(const std::byte* bytes, std::uint32_t element) {
    int number = 0;
    std::memcpy(&number, bytes + element * sizeof number, sizeof number);
    return number;
}

/// GL would refuse the whole array for one unit that it does not have.
bool has_unit(const Binding& binding, int unit) {
    return binding.unit < 0 || (unit >= 0 && unit < binding.preset->unit_count);
}

/// An element's location need not be the first one's plus its index, and is -1 in a tail that the driver has dropped.
int location_of(const Gl& gl, const LinkedProgram& variant, Binding& binding, std::uint32_t element) {
    if (element == 0) return binding.location;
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
    const Slot& slot = program.slots[index];
    Binding& binding = variant.bindings[index];
    std::vector<bool>& is_known = binding.preset->is_known;
    const std::size_t size = slot.element_size();
    const std::uint32_t end = std::min(slot.extent, binding.array_size);
    for (std::uint32_t first = 0, at = 0; first < end; first = ++at) {
        std::uint32_t changed_end = first;
        for (; at < end && (is_known[at] || slot.is_set[at]); ++at) {
            const std::byte* value = binding.value + at * size;
            if (!slot.is_set[at] || (is_known[at] && std::memcmp(binding.shadow + at * size, value, size) == 0))
                continue;
            if (!has_unit(binding, int_at(value, 0))) {
                library.report_once("the unit that is set for uniform '" + library.uniform_names[slot.name] +
                                    "' in program " + program.name + " is not one of the driver's " +
                                    std::to_string(binding.preset->unit_count));
                continue;
            }
            std::memcpy(binding.shadow + at * size, value, size);
            is_known[at] = true;
            changed_end = at + 1;
        }
        if (const int location = changed_end > first ? location_of(library.gl, variant, binding, first) : -1;
            location >= 0)
            send(library.gl, name, binding.upload, location, changed_end - first, binding.shadow + first * size);
    }
}

Binding::Kind kind_of(const Binding& binding, Type type) {
    using enum Binding::Kind;
    if (binding.location < 0) return absent;
    if (binding.array_size > 1 || binding.preset || type.scalar == Scalar::double_) return other;
    if (type.columns == 1) return std::array{one, two, three, four}[type.rows - 1U];
    return type == types::mat4 ? matrix4 : type == types::mat3 ? matrix3 : other;
}

/// For a variant that may or may not be bound.
void update(ProgramState& program, LinkedProgram& variant, std::uint32_t slot, bool is_bound) {
    if (variant.state != LinkedProgram::State::linked) return;
    const Binding& binding = variant.bindings[slot];
    const gl::Name name = is_bound ? 0 : variant.name;
    const auto send_one = [&] { send(program.library->gl, name, binding.upload, binding.location, 1, binding.value); };
    if_stale(binding, send_one, send_one, [&] { update_slowly(program, variant, slot, name); });
}

}  // namespace

void update_slowly(ProgramState& program, LinkedProgram& variant, std::uint32_t slot, gl::Name name) {
    const Slot& source = program.slots[slot];
    Binding& binding = variant.bindings[slot];
    // Comparing a long array takes time, and only single values change without a new version.
    if (source.is_set.size() > 1 && std::exchange(binding.version, source.version) == source.version) return;
    if (binding.preset) return update_preset(program, variant, slot, name);
    const std::uint32_t count = std::min(source.extent, binding.array_size);
    if (std::memcmp(binding.shadow, binding.value, count * source.element_size()) == 0) return;
    std::memcpy(binding.shadow, binding.value, count * source.element_size());
    send(program.library->gl, name, binding.upload, binding.location, count, binding.value);
}

void point_at_values(ProgramState& program, LinkedProgram& variant) {
    if (variant.state != LinkedProgram::State::linked) return;
    variant.bindings.resize(program.slots.size());
    for (std::size_t slot = 0; slot < program.slots.size(); ++slot)
        variant.bindings[slot].value = program.slots[slot].bytes.data();
}

void start_uploads(ProgramState& program, LinkedProgram& variant) {
    const auto shadow_size = [&](std::size_t slot) {
        const Binding& binding = variant.bindings[slot];
        // Rounded up, since a driver may read doubles where they lie.
        return binding.location < 0 ? 0 : (binding.array_size * program.slots[slot].element_size() + 7) / 8 * 8;
    };
    std::size_t total = 0;
    for (std::size_t slot = 0; slot < program.slots.size(); ++slot) total += shadow_size(slot);
    variant.shadow.assign(total, {});
    variant.settable.assign((program.slots.size() + 63) / 64, 0);
    point_at_values(program, variant);

    std::byte* free = variant.shadow.data();
    for (std::uint32_t slot = 0; slot < program.slots.size(); ++slot) {
        Binding& binding = variant.bindings[slot];
        binding.kind = kind_of(binding, program.slots[slot].type);
        if (binding.location < 0) continue;
        binding.shadow = std::exchange(free, free + shadow_size(slot));
        variant.settable[slot / 64] |= bit_of_slot(slot);
        if (binding.preset) binding.preset->is_known.assign(binding.array_size, binding.unit >= 0);
        if (binding.unit < 0) continue;
        for (std::uint32_t element = 0; element < binding.array_size; ++element) {
            const int unit = binding.unit + static_cast<int>(element);
            std::memcpy(binding.shadow + element * sizeof unit, &unit, sizeof unit);
        }
        binding.upload(binding.location, static_cast<int>(binding.array_size), binding.shadow);
    }
    bring_up_to_date(program, variant, all_slots);
}

int unit_of(const Slot& slot, const Binding& binding, std::uint32_t element) {
    const int set = int_at(slot.bytes.data(), element);
    if (slot.is_set[element] && has_unit(binding, set)) return set;
    return binding.shadow != nullptr ? int_at(binding.shadow, element) : binding.unit + static_cast<int>(element);
}

}  // namespace shv::detail

void shv_detail_changed(shv_detail_table* table, std::uint64_t ticket, std::uint32_t slot) {
    using namespace shv::detail;
    ProgramState& program = state_of(*table);
    if (ticket == held) {
        program.touched |= bit_of_slot(slot);
        return;
    }
    // A game that binds programs itself may draw with a variant other than the one that it used last.
    if (ticket != program.current) update(program, program.variant(ticket), slot, false);
    if (LinkedProgram* current = program.current_variant)
        update(program, *current, slot, ticket == program.current && program.library->is_surely_bound(*current));
}
