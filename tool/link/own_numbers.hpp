// The attribute locations, texture units, block bindings and output locations that an engine chooses itself.
#pragma once

#include "link/linking.hpp"

namespace shv::tool {

/// The table that could list the variable.
std::optional<Owned> table_of(const Variable& variable, Stage stage);

std::optional<std::int64_t> own_number(const Variable& variable, const StageText& text, const Settings& settings);

/// Two names may share a number as long as no variant uses both.
void check_own_numbers(const Linking& linking);

}  // namespace shv::tool
