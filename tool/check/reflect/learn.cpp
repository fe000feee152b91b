#include "check/reflect/learn.hpp"

#include <unordered_map>

#include "check/validate/excerpt_compiler.hpp"

namespace shv::tool {
namespace {

Storage reflected_storage(Storage storage) { return storage == Storage::buffer ? Storage::uniform : storage; }

[[noreturn]] void disagree(const Module& stage, std::uint32_t token, std::string_view about) {
    const Place place = stage.text.origins.place(stage.text.token_at(token));
    throw InternalError(
        concat("the analysis and SPIRV-Cross disagree about ", about, ", at ", place.file, ':', place.line));
}

/// Calls `visit` with each of the variant's own interface variables and its reflection.
template <class Visit>
void match(const Module& stage, const Variant& variant, const std::vector<Reflected>& found, const Visit& visit) {
    std::unordered_multimap<std::string_view, const Variable*> declared;
    for (const Variable* variable : stage.model.interface) {
        if (variable->when.holds(variant) && !variable->superseded.holds(variant))
            declared.emplace(variable->link_name(), variable);
    }
    for (const Reflected& reflected : found) {
        if (reflected.name.starts_with("gl_")) continue;
        const auto [first, last] = declared.equal_range(ExcerptCompiler::original_name(reflected.name));
        const auto same = std::find_if(first, last, [&](const auto& entry) {
            const Variable& variable = *entry.second;
            const bool same_kind = reflected_storage(variable.storage) == reflected.storage;
            return same_kind && (!variable.is_block() || reflected.members.empty() ||
                                 std::ranges::any_of(variable.type->aggregate->members, [&](const Variable* member) {
                                     return member->name->is(ExcerptCompiler::original_name(reflected.members[0].name));
                                 }));
        });
        if (same == last) {
            throw Fatal(stage.text.error(no_token, concat("the analysis does not understand the declaration of '",
                                                          reflected.name, "', so it cannot be reflected")));
        }
        visit(*same->second, reflected);
    }
}

/// The members that the variant has.
std::vector<const Variable*> members_in(const Type& type, const Variant& variant) {
    std::vector<const Variable*> members;
    if (type.aggregate == nullptr) return members;
    std::ranges::copy_if(type.aggregate->members, std::back_inserter(members),
                         [&](const Variable* m) { return m->when.holds(variant); });
    return members;
}

void learn(const Module& stage, const Variant& variant, const Variable& variable, const Reflected& reflected,
           Numbers& numbers) {
    const auto note = [&](Value value, std::optional<std::int64_t> number, std::string_view what) {
        if (number && !numbers.learn(value, *number) && !variable.sized_by_use) disagree(stage, variable.token, what);
    };
    if (variable.is_builtin()) return;
    const std::vector<Value>& sizes = variable.type->sizes;
    if (sizes.size() != reflected.sizes.size()) disagree(stage, variable.token, "this array");
    for (std::size_t i = 0; i < sizes.size(); ++i) note(sizes[i], reflected.sizes[i], "this array's size");
    note(variable.layout->location, reflected.location, "this location");
    note(variable.layout->component, reflected.component, "this component");
    note(variable.layout->binding, reflected.binding, "this binding");
    if (!variable.layout->offset.known()) note(variable.layout->offset, reflected.offset, "this offset");

    const std::vector<const Variable*> members = members_in(*variable.type, variant);
    if (members.size() != reflected.members.size()) disagree(stage, variable.token, "the members of this");
    for (std::size_t i = 0; i < members.size(); ++i) learn(stage, variant, *members[i], reflected.members[i], numbers);
}

void check_members(const Module& stage, const Variant& variant, const BlockLayout& layout, const Aggregate& aggregate,
                   MatrixOrder order, Cond when, const Reflected& reflected) {
    auto found = reflected.members.begin();
    for (const BlockLayout::Member& member : layout.members(aggregate, order, when).members) {
        if (!member.variable->when.holds(variant)) continue;
        // A misaligned offset is reported as a fault, and glslang and the sums round it differently.
        if (member.variable->layout->offset.present() && member.offset.at(variant) != member.variable->layout->offset)
            return;
        if (found->offset && member.offset.at(variant) != Value::of(*found->offset))
            disagree(stage, member.variable->token, "this member's offset");
        if (const Aggregate* inner = member.variable->type->aggregate)
            check_members(stage, variant, layout, *inner, member.order, when, *found);
        ++found;
    }
}

/// The variants in which the aggregate has the same members as in `variant`.
Cond same_members(const Aggregate& aggregate, const Variant& variant) {
    Cond same = Cond::always();
    for (const Variable* member : aggregate.members) {
        const bool present = member->when.holds(variant);
        same &= present ? member->when : !member->when;
        if (present && member->type->aggregate != nullptr) same &= same_members(*member->type->aggregate, variant);
    }
    return same;
}

}  // namespace

void learn_numbers(const Module& stage, const Variant& variant, const std::vector<Reflected>& found, Numbers& numbers) {
    match(stage, variant, found, [&](const Variable& variable, const Reflected& reflected) {
        learn(stage, variant, variable, reflected, numbers);
    });
}

void check_offsets(const Module& stage, const Variant& variant, const std::vector<Reflected>& found,
                   const Numbers& numbers) {
    match(stage, variant, found, [&](const Variable& block, const Reflected& reflected) {
        if (!block.is_block() || reflected.storage != Storage::uniform || block.layout->packing < Packing::std140)
            return;
        const Aggregate& aggregate = *block.type->aggregate;
        // glslang ignores `align` when the packing comes from a `layout(std140) uniform;` statement.
        const auto aligns = [](const Variable* v) { return v->layout->align.present(); };
        const auto packs = [](const LayoutEntry& entry) { return entry.key->text.starts_with("std"); };
        if ((aligns(&block) || std::ranges::any_of(aggregate.members, aligns)) &&
            std::ranges::none_of(block.specifier().layout, packs))
            return;
        check_members(stage, variant, BlockLayout(*block.layout, numbers), aggregate, block.layout->order,
                      same_members(aggregate, variant), reflected);
    });
}

}  // namespace shv::tool
