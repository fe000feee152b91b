// Parses all variants together. It carries a set of (condition, state) pairs through the text and merges those that
// reach the same token in the same state, so braces may be unbalanced across `#ifdef`.
//
// At each position it reads one unit for each waiting state. Where the variants disagree about the next token, as after
// `uniform` in `uniform #if A float #else int #endif x;`, the cursor goes on with one side and the other is read again
// from the unit's start. Both then wait at the `;`. The parser always takes the lowest waiting position, so states meet
// again as early as they can, and the work follows the length of the text.
#pragma once

#include <memory>

#include "front/syntax/units.hpp"

namespace shv::tool {

/// The result points into `text`. Throws Fatal past a limit.
std::unique_ptr<Syntax> parse(const StageText& text);

}  // namespace shv::tool
