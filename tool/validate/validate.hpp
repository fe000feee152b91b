#pragma once

#include "analysis/extents.hpp"
#include "validate/checked.hpp"
#include "validate/excerpt_compiler.hpp"
#include "validate/trial.hpp"

namespace shv::tool {

/// Whether some size, location or offset of the interface is a constant that only the compiler can work out.
bool needs_compiler_numbers(std::span<const Module> stages);

/// Compiles a cover of each stage, or with `exhaustive` every distinct text, and one of the interface between them.
/// Returns the numbers that the compiler found. `meanwhile` may be null; see Trial::open.
Numbers validate(Checked& program, ExcerptCompiler& compiler, bool exhaustive, Court& court,
                 const std::function<void()>& meanwhile);

}  // namespace shv::tool
