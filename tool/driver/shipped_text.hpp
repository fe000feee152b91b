// The source is validated before numbers go in and dead code comes out. This compiles the result, byte for byte as a
// driver gets it, so that a mistake of ours fails the build and not the game.
#pragma once

#include "back/emit/built_program.hpp"
#include "check/validate/excerpt_compiler.hpp"
#include "check/validate/fault_search.hpp"

namespace shv::tool {

struct Refusal {
    Variant variant;
    Failure failure;
};

/// Compiles and links the variant with the fewest effects whole, since that loses the most code. Then it compiles the
/// declarations of further variants, until each edit of a declaration has been in one.
std::optional<Refusal> compile_shipped_text(const BuiltProgram& program, ExcerptCompiler& compiler, Cond variants,
                                            Validation& validation);

}  // namespace shv::tool
