// The parts of one variant that go to the compiler. They are written one token to a line, so that the line of an
// error names its token.
#pragma once

#include "analysis/analysis.hpp"
#include "validate/cover.hpp"

namespace shv::tool {

/// A stage, and what is known about it.
struct AnalysedStage {
    StageText text;
    std::unique_ptr<Analysis> analysis;
};

/// Token indices, in order. `semicolon` ends a function header whose body is left out.
using Excerpt = std::vector<std::uint32_t>;
constexpr std::uint32_t semicolon = no_token;

Excerpt whole_variant(const AnalysedStage& stage, const Variant& variant);

/// All globals, the witness's functions, and prototypes of those that they call. What a body means does not depend on
/// other bodies, so there is no need to compile again those that have passed.
Excerpt some_functions(const AnalysedStage& stage, const Witness& witness);

/// The globals alone, without `main`.
Excerpt declarations_only(const AnalysedStage& stage, const Variant& variant);

}  // namespace shv::tool
