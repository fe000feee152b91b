#include "block_queries.hpp"
#include "slots.hpp"
#include "uploads.hpp"

namespace shv {
namespace {

using detail::LinkedProgram;
using detail::state_of;

/// The record of that name among those of `range` that the variant has.
template <class Record>
std::optional<Record> find_named(const detail::ProgramState& program, Mask mask, pack::Range<Record> range,
                                 std::string_view name) {
    const pack::Reader& reader = program.library->pack->reader;
    for (const Record record : reader[range]) {
        if (reader[record.name] == name && reader.holds(record.when, mask)) return record;
    }
    return {};
}

template <class Record>
std::optional<Record> find_named(shv_detail_table& table, const LinkedProgram& variant,
                                 pack::Range<Record> pack::Edition::*range, std::string_view name) {
    const detail::ProgramState& program = state_of(table);
    if (!program.editions || variant.id == 0 || (variant.is_uber && !program.editions->uber)) return {};
    return find_named(program, variant.mask, program.source(variant.is_uber).edition.*range, name);
}

/// The slot in which the variant has the element, or `none`.
std::uint32_t slot_in(detail::ProgramState& program, const LinkedProgram& variant, AnyUniform uniform) {
    std::uint32_t slot = first_slot(program, uniform);
    while (slot != pack::none &&
           (slot >= variant.bindings.size() || uniform.element >= variant.bindings[slot].array_size))
        slot = program.slots[slot].next_type;
    return slot;
}

bool is_resized(shv_detail_table& table, const LinkedProgram& variant) {
    return variant.state == LinkedProgram::State::linked && state_of(table).source(variant.is_uber).is_resized();
}

}  // namespace

const LinkedProgram& Variant::linked() const { return state_of(*program_).variant(ticket_); }

Variant::operator bool() const { return linked().state == LinkedProgram::State::linked; }
bool Variant::pending() const { return linked().state == LinkedProgram::State::compiling; }
bool Variant::is_uber() const { return linked().is_uber; }
std::uint32_t Variant::id() const { return linked().id; }
unsigned Variant::gl_name() const { return *this ? linked().name : 0; }

const std::string& Variant::error() const {
    static const std::string still_compiling = "the driver is still compiling this variant";
    return pending() ? still_compiling : linked().error;
}

bool Variant::has(AnyUniform uniform) const { return slot_in(state_of(*program_), linked(), uniform) != pack::none; }

int Variant::unit(AnyUniform sampler) const {
    detail::ProgramState& program = state_of(*program_);
    const std::uint32_t slot = slot_in(program, linked(), sampler);
    if (slot == pack::none || linked().bindings[slot].unit < 0) return -1;
    return unit_of(program.slots[slot], linked().bindings[slot], sampler.element);
}

int Variant::attribute(std::string_view name) const {
    const auto port = find_named(*program_, linked(), &pack::Edition::attributes, name);
    return port ? static_cast<int>(port->location) : -1;
}

int Variant::output(std::string_view name) const {
    const auto port = find_named(*program_, linked(), &pack::Edition::outputs, name);
    return port ? static_cast<int>(port->location) : -1;
}

int Variant::offset(std::string_view block, std::string_view member) const {
    const auto record = find_named(*program_, linked(), &pack::Edition::blocks, block);
    const auto found = record ? find_named(state_of(*program_), linked().mask, record->members, member) : std::nullopt;
    if (!found) return -1;
    const auto asked = is_resized(*program_, linked())
                           ? ask_offset(*state_of(*program_).library, linked().name, *record, member)
                           : std::nullopt;
    return asked.value_or(static_cast<int>(found->offset));
}

std::optional<BlockInfo> Variant::block(std::string_view name) const {
    const auto record = find_named(*program_, linked(), &pack::Edition::blocks, name);
    if (!record) return {};
    const detail::LibraryState& library = *state_of(*program_).library;
    const auto asked = is_resized(*program_, linked()) ? ask_block_size(library, linked().name, *record) : std::nullopt;
    return BlockInfo{record->binding,
                     asked ? static_cast<std::uint32_t>(*asked) : library.pack->reader.size_of(*record, linked().mask)};
}

}  // namespace shv
