#pragma once

#include "back/emit/built_program.hpp"

namespace shv::tool {

/// Warnings about code that has a cheaper or plainer form. docs/lint.md lists the checks.
Diagnostics lint_program(const BuiltProgram& program);

}  // namespace shv::tool
