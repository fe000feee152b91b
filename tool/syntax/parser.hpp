// Parses all variants together. It carries a set of (condition, state) pairs through the text and merges those that
// reach the same token in the same state, so braces may be unbalanced across `#ifdef`.
#pragma once

#include <memory>

#include "syntax/units.hpp"

namespace shv::tool {

/// The result points into `text`. Throws Fatal past a limit.
std::unique_ptr<Syntax> parse(const StageText& text);

}  // namespace shv::tool
