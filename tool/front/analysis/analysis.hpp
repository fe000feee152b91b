// Reads a stage's units once, in text order. It keeps the names in scope as conditions, notes what each name stands
// for, and splits each unit's condition by all that can change its verdict, which gives the obligations.
#pragma once

#include "front/analysis/module.hpp"

namespace shv::tool {

/// Parses a stage, resolves its names and works out its obligations. Throws Fatal past a limit.
Module analyse(StageText text, Names& names);

/// The same without obligations, for text that is about to be rewritten.
Module resolve(StageText text, Names& names);

}  // namespace shv::tool
