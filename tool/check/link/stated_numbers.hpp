// The locations, units and bindings that an author chooses, in a shader or in the project file.
#pragma once

#include "check/link/linking.hpp"

namespace shv::tool {

/// The separate sets of numbers that a program uses.
enum class Numbering : std::uint8_t {
    location,
    texture_unit,
    image_unit,
    uniform_block,
    storage_block,
    attribute,
    output
};

/// Which numbering `layout(location)` and `layout(binding)` refer to on a variable, if it is one of those.
std::optional<Numbering> location_numbering(const Variable& variable, Stage stage);
std::optional<Numbering> binding_numbering(const Variable& variable);

/// The table of the project file that lists numbers of this kind.
std::optional<Owned> table_of(Numbering numbering);

/// How many numbers the variable takes.
Fact<Value> slots_of(const Variable& variable, Numbering numbering, Cond when, const Numbers& numbers);

/// The variable's first number, where the author has chosen it.
Fact<std::int64_t> stated_number(const Module& stage, const Variable& variable, Numbering numbering,
                                 const Numbers& numbers, const Settings& settings);

/// Finds numbers that contradict or overlap each other.
void check_stated_numbers(const Linking& linking);

/// An error if the project states its limit, and otherwise a warning.
void report_attribute_past_limit(const Linking& linking, std::size_t stage, const Variable& attribute, Cond when,
                                 std::int64_t end);

}  // namespace shv::tool
