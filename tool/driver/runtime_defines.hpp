// The pack has one layout for all the values that a game may give its run-time defines: that at their maximum. These
// checks refuse a program for which that layout could be wrong.
#pragma once

#include "back/emit/built_program.hpp"

namespace shv::tool {

/// Errors for each run-time define that gives a location or binding, or that sizes something and has no maximum.
Diagnostics check_runtime_defines(const BuiltProgram& program);

/// Errors for the uniform arrays that are smaller at the defines' maximum than at their default.
Diagnostics check_largest_layout(const BuiltProgram& usual, const BuiltProgram& largest);

}  // namespace shv::tool
