// Holds a stage's declarations against what SPIRV-Cross found in one of its variants.
// Both throw InternalError where the two disagree, since the manifest would then be wrong.
#pragma once

#include "check/reflect/spirv.hpp"
#include "check/validate/excerpts.hpp"
#include "front/analysis/extents.hpp"

namespace shv::tool {

void learn_numbers(const Module& stage, const Variant& variant, const std::vector<Reflected>& found, Numbers& numbers);

/// Block offsets are running sums over conditional members, so no probe shows them all; each checks the sums once.
void check_offsets(const Module& stage, const Variant& variant, const std::vector<Reflected>& found,
                   const Numbers& numbers);

}  // namespace shv::tool
