#pragma once

#include "check/validate/checked.hpp"
#include "check/validate/excerpt_compiler.hpp"
#include "check/validate/fault_search.hpp"
#include "front/analysis/extents.hpp"

namespace shv::tool {

/// Whether some size, location or offset of the interface is a constant that only the compiler can work out.
bool needs_compiler_numbers(std::span<const Module> stages);

/// Compiles a cover of each stage, or with `exhaustive` every distinct text, and one of the interface between them.
/// Returns the numbers that the compiler found. `meanwhile` may be null; see FaultSearch::start_all.
Numbers validate(Checked& program, ExcerptCompiler& compiler, bool exhaustive, Validation& validation,
                 const std::function<void()>& meanwhile);

}  // namespace shv::tool
