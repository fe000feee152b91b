#include "block_queries.hpp"

namespace shv {
namespace {

using detail::LinkedProgram;
using detail::state_of;

/// The record of that name among those of `range` that the variant has.
template <class Record>
std::optional<Record> find_named(const detail::ProgramState& program, Mask mask, pack::Range<Record> range,
                                 std::string_view name) {
    const pack::Reader& reader = program.library->pack.reader;
    for (const Record record : reader[range]) {
        if (reader[record.name] == name && reader.holds(record.when, mask)) return record;
    }
    return {};
}

template <class Record>
std::optional<Record> find_named(detail::EntryTable& table, const LinkedProgram& variant,
                                 pack::Range<Record> pack::Edition::*range, std::string_view name) {
    const detail::ProgramState& program = state_of(table);
    if (!program.editions || variant.id == 0 || (variant.is_uber && !program.editions->uber)) return {};
    return find_named(program, variant.mask, program.source(variant.is_uber).edition.*range, name);
}

const detail::Binding* binding_of(detail::EntryTable& table, const LinkedProgram& variant, AnyUniform uniform) {
    const detail::ProgramState& program = state_of(table);
    if (uniform.index >= program.count || !program.entries[uniform.index].exists) return nullptr;
    for (std::uint32_t slot = program.entries[uniform.index].slot; slot != pack::none;
         slot = program.slots[slot].next_type) {
        if (slot < variant.bindings.size() && uniform.element < variant.bindings[slot].array_size)
            return &variant.bindings[slot];
    }
    return nullptr;
}

bool is_resized(detail::EntryTable& table, const LinkedProgram& variant) {
    return variant.state == LinkedProgram::State::linked && state_of(table).source(variant.is_uber).is_resized();
}

}  // namespace

Variant::operator bool() const { return variant_->state == LinkedProgram::State::linked; }
bool Variant::pending() const { return variant_->state == LinkedProgram::State::compiling; }
bool Variant::is_uber() const { return variant_->is_uber; }
std::uint32_t Variant::id() const { return variant_->id; }
unsigned Variant::gl_name() const { return *this ? variant_->name : 0; }

const std::string& Variant::error() const {
    static const std::string still_compiling = "the driver is still compiling this variant";
    return pending() ? still_compiling : variant_->error;
}

bool Variant::has(AnyUniform uniform) const { return binding_of(*program_, *variant_, uniform) != nullptr; }

int Variant::unit(AnyUniform sampler) const {
    const detail::Binding* binding = binding_of(*program_, *variant_, sampler);
    return binding == nullptr || binding->unit < 0 ? -1 : binding->unit + static_cast<int>(sampler.element);
}

int Variant::attribute(std::string_view name) const {
    const auto port = find_named(*program_, *variant_, &pack::Edition::attributes, name);
    return port ? static_cast<int>(port->location) : -1;
}

int Variant::output(std::string_view name) const {
    const auto port = find_named(*program_, *variant_, &pack::Edition::outputs, name);
    return port ? static_cast<int>(port->location) : -1;
}

int Variant::offset(std::string_view block, std::string_view member) const {
    const auto record = find_named(*program_, *variant_, &pack::Edition::blocks, block);
    const auto found = record ? find_named(state_of(*program_), variant_->mask, record->members, member) : std::nullopt;
    if (!found) return -1;
    const auto asked = is_resized(*program_, *variant_)
                           ? ask_offset(*state_of(*program_).library, variant_->name, *record, member)
                           : std::nullopt;
    return asked.value_or(static_cast<int>(found->offset));
}

std::optional<BlockInfo> Variant::block(std::string_view name) const {
    const auto record = find_named(*program_, *variant_, &pack::Edition::blocks, name);
    if (!record) return {};
    const detail::LibraryState& library = *state_of(*program_).library;
    const auto asked =
        is_resized(*program_, *variant_) ? ask_block_size(library, variant_->name, *record) : std::nullopt;
    return BlockInfo{record->binding,
                     asked ? static_cast<std::uint32_t>(*asked) : library.pack.reader.size_of(*record, variant_->mask)};
}

}  // namespace shv
