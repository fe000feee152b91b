#include "slots.hpp"

#include <algorithm>
#include <charconv>

#include "type_names.hpp"
#include "uploads.hpp"

namespace shv::detail {
namespace {

/// No value has this key, and neither has an empty cell.
constexpr std::uint64_t not_inline = 0xFF;

/// The uniform's cell, or the empty one where it would go.
shv_detail_cell& cell_of(const ProgramState& program, std::uint32_t index) {
    std::uint32_t at = index & program.wrap;
    while (program.cells[at].index != index && program.cells[at].slot != pack::none) at = (at + 1) & program.wrap;
    return program.cells[at];
}

std::uint32_t slot_with_type(const ProgramState& program, std::uint32_t first, Type type) {
    while (first != pack::none && program.slots[first].type != type) first = program.slots[first].next_type;
    return first;
}

/// The inline part of `set` only copies bytes, so it gets the slots that need no more than that.
void allow_inline_sets(ProgramState& program, std::uint32_t index) {
    Slot& slot = program.slots[index];
    shv_detail_cell& cell = cell_of(program, slot.name);
    if (slot.is_set.size() != 1 || !slot.is_set[0] || program.slots[cell.slot].next_type != pack::none) return;
    const Scalar scalar = slot.type.scalar == Scalar::bool_ ? Scalar::int_ : slot.type.scalar;
    cell.key = shv_detail_key(program.library->uniform_handle(slot.name).interface_id, slot.name,
                              static_cast<std::uint32_t>(scalar), slot.type.components());
    cell.value = slot.bytes.data();
    cell.mark = &mark_of(program, index);
}

/// A cell for every name in the pack would take memory in programs times names. This table follows the program's own
/// names, and grows a little to put each in its first place, since only there the inline part of `set` finds it.
void make_cells(ProgramState& program, const std::unordered_map<std::uint32_t, std::uint32_t>& first_slots) {
    const LibraryState& library = *program.library;
    const std::uint64_t lacks =
        &program == &library.no_program ? not_inline : shv_detail_key(library.interface_id, 0, 0, 0);
    const shv_detail_cell empty{lacks, nullptr, nullptr, pack::none, pack::none};
    const std::size_t least = std::bit_ceil(first_slots.size() * 3 / 2 + 1);
    bool collides = true;
    for (std::size_t size = least; collides && size <= 4 * least; size *= 2) {
        program.cell_storage.assign(size, empty);
        program.cells = program.cell_storage.data();
        program.wrap = static_cast<std::uint32_t>(size - 1);
        collides = false;
        for (const auto& [name, slot] : first_slots) {
            collides = collides || program.cells[name & program.wrap].slot != pack::none;
            cell_of(program, name) = {not_inline, nullptr, nullptr, name, slot};
        }
    }
    for (std::uint32_t index = 0; index < program.slots.size(); ++index) allow_inline_sets(program, index);
}

void grow(Slot& slot, const pack::Uniform& uniform) {
    slot.length = std::max(slot.length, uniform.array_size);
    slot.has_initializer = slot.has_initializer || (uniform.flags & pack::has_initializer) != 0;
    slot.is_set.resize(std::max<std::size_t>(slot.length, slot.is_set.size()));
    slot.bytes.resize(slot.is_set.size() * slot.element_size());
}

void store(Slot& slot, std::uint32_t first, std::uint32_t count, const Scalars& scalars) {
    std::byte* target = slot.bytes.data() + first * slot.element_size();
    if (scalars.scalar == Scalar::bool_) {
        for (std::size_t i = 0; i < std::size_t{count} * slot.type.components(); ++i) {
            const std::int32_t as_int = static_cast<const bool*>(scalars.data)[i] ? 1 : 0;
            std::memcpy(target + i * sizeof as_int, &as_int, sizeof as_int);
        }
    } else {
        std::memcpy(target, scalars.data, count * slot.element_size());
    }
    std::fill_n(slot.is_set.begin() + first, count, true);
    slot.extent = std::max(slot.extent, first + count);
    ++slot.version;
}

bool fits(const Slot& slot, const Scalars& scalars) {
    // C has no bool arrays to speak of, and GL itself takes ints for them.
    const bool same_kind =
        scalars.scalar == slot.type.scalar || (scalars.scalar == Scalar::int_ && slot.type.scalar == Scalar::bool_);
    const std::uint32_t components = slot.type.components();
    if (scalars.components != 0) return same_kind && scalars.components == components;
    return same_kind && (slot.length > 1 ? scalars.count % components == 0 : scalars.count == components);
}

/// An empty handle with the library's id comes from a look-up that has reported the name, or stands for a member that
/// this element of a struct lacks.
bool is_known(LibraryState& library, AnyUniform uniform) {
    const bool is_in_range = uniform.index < library.uniform_names.size();
    if (is_in_range && uniform.interface_id == library.uniform_handle(uniform.index).interface_id) return true;
    if (uniform.interface_id == 0) {
        library.report_once("a uniform handle is empty, or comes from an index past the end of an array of structs");
    } else if (uniform || uniform.interface_id != library.interface_id) {
        library.report_once("a uniform handle is of another pack; are the header and the pack from the same build?");
    }
    return false;
}

/// For a name that is no uniform's own: an element, such as "bones[3]", or a mistake.
[[gnu::noinline]] AnyUniform look_up_element(LibraryState& library, std::string_view name) {
    if (const std::size_t open = name.rfind('['); open != std::string_view::npos && name.ends_with(']')) {
        AnyUniform uniform = library.uniform_handle(library.uniform_names.find(name.substr(0, open)));
        const auto [end, error] = std::from_chars(&name[open] + 1, &name.back(), uniform.element);
        if (uniform && error == std::errc() && end == &name.back()) return uniform;
    }
    if (library.unknown_uniforms.find(name) == NameTable::none) {
        library.unknown_uniforms.add(name);
        library.report_once("no program has a uniform '" + std::string(name) + "'");
    }
    return library.uniform_handle(NameTable::none);
}

}  // namespace

std::uint32_t first_slot(ProgramState& program, AnyUniform uniform) {
    return is_known(*program.library, uniform) ? cell_of(program, uniform.index).slot : pack::none;
}

bool assign(shv_detail_table& table, Ticket ticket, AnyUniform uniform, Scalars scalars) {
    ProgramState& program = state_of(table);
    if (!is_known(*program.library, uniform) || &program == &program.library->no_program) return false;
    bool is_declared = false;
    bool has_fitted = false;
    std::size_t length = 0;
    std::uint64_t end = 0;
    for (std::uint32_t index = cell_of(program, uniform.index).slot; index != pack::none;
         index = program.slots[index].next_type) {
        Slot& slot = program.slots[index];
        is_declared = is_declared || slot.length > 0;
        if (!fits(slot, scalars)) continue;
        has_fitted = true;
        end = uniform.element + std::uint64_t{scalars.count / slot.type.components()};
        length = std::max<std::size_t>(length, slot.length);
        const auto kept_end = static_cast<std::uint32_t>(std::min<std::uint64_t>(end, slot.is_set.size()));
        if (kept_end <= uniform.element) continue;
        const bool is_first = slot.extent == 0;
        store(slot, uniform.element, kept_end - uniform.element, scalars);
        if (is_first) allow_inline_sets(program, index);
        shv_detail_changed(&program, ticket, index);
    }
    if (!is_declared || (has_fitted && (end <= length || length == 0))) return true;
    if (!has_fitted && scalars.is_checked) return false;
    program.library->report_once((has_fitted ? "the value goes past the " + std::to_string(length) + " elements"
                                             : "the value does not fit the type") +
                                 " of uniform '" + program.library->uniform_names[uniform.index] + "' in program " +
                                 program.name);
    return false;
}

AnyUniform look_up(shv_detail_table& table, std::string_view name) {
    LibraryState& library = *state_of(table).library;
    const std::uint32_t index = library.uniform_names.find(name);
    return index != NameTable::none ? library.uniform_handle(index) : look_up_element(library, name);
}

std::uint32_t slot_of(const ProgramState& program, const pack::Uniform& uniform) {
    const OpenPack& pack = *program.library->pack;
    return slot_with_type(program, cell_of(program, pack.handles[uniform.name]).slot,
                          type_named(pack.reader[uniform.type]));
}

void make_slots(ProgramState& program) {
    const OpenPack& pack = *program.library->pack;
    std::unordered_map<std::uint32_t, std::uint32_t> first_slots;
    for (std::uint32_t index = 0; index < program.slots.size(); ++index) {
        first_slots[program.slots[index].name] = index;
        program.slots[index].length = 0;
    }
    const Editions editions = program.editions.value_or(Editions());
    for (const pack::Edition& edition : {editions.main, editions.uber.value_or(pack::Edition()), editions.largest}) {
        for (const pack::Uniform uniform : pack.reader[edition.uniforms]) {
            const Type type = type_named(pack.reader[uniform.type]);
            auto& [name, first] = *first_slots.try_emplace(pack.handles[uniform.name], pack::none).first;
            std::uint32_t index = slot_with_type(program, first, type);
            if (index == pack::none) {
                index = static_cast<std::uint32_t>(program.slots.size());
                program.slots.push_back({.type = type, .name = name, .next_type = std::exchange(first, index)});
            }
            grow(program.slots[index], uniform);
            if (uniform.effect_bit != pack::none) program.bit_slots[uniform.effect_bit] = index;
        }
    }
    program.marks_in_use = static_cast<std::uint32_t>(std::min(program.slots.size(), sizeof program.marks));
    make_cells(program, first_slots);
    program.has_slots = true;
    make_routes(program);
}

void feed_bits(ProgramState& program, Mask mask, Mask bits) {
    for (Mask differing = (mask ^ program.bits_fed) & bits; differing != 0; differing &= differing - 1) {
        const auto bit = static_cast<std::uint32_t>(std::countr_zero(differing));
        const bool is_on = (mask >> bit & 1) != 0;
        const std::uint32_t index = program.bit_slots.find(bit)->second;
        store(program.slots[index], 0, 1, {&is_on, 1, Scalar::bool_, 1, true});
        mark_of(program, index) = 1;
        program.bits_fed ^= Mask{1} << bit;
    }
}

}  // namespace shv::detail
