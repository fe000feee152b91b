// The parts of one variant that go to the compiler. They are written one token to a line, so that the line of an
// error names its token.
#pragma once

#include "check/validate/cover.hpp"
#include "front/analysis/module.hpp"

namespace shv::tool {

/// Token indices, in order. `semicolon` ends a function header whose body is left out.
using Excerpt = std::vector<std::uint32_t>;
constexpr std::uint32_t semicolon = no_token;

Excerpt whole_variant(const Module& stage, const Variant& variant);

/// All globals, the witness's functions, and prototypes of those that they call. What a body means does not depend on
/// other bodies, so there is no need to compile again those that have passed.
Excerpt some_functions(const Module& stage, const Witness& witness);

/// The interface and what it builds on. It has no functions, so it needs `empty_main`.
Excerpt declarations_only(const Module& stage, const Variant& variant);
constexpr std::string_view empty_main = "void main() {}";

/// glslang compares each call with all earlier callees of its function. In a stage with many functions, this makes
/// calls of functions that take and return the same name one of them, which changes no verdict short of a link.
Excerpt with_fewer_callees(const Module& stage, const Variant& variant, Excerpt excerpt);

/// glslang's time to link grows with the square of the calls. A stage with many, in which the analysis has seen nothing
/// for a link to find in them, is compiled whole and linked as its declarations alone.
bool is_linked_without_functions(const Module& stage, const Variant& variant);

}  // namespace shv::tool
