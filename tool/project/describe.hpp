// Conditions and masks in the user's own effect names.
#pragma once

#include <string>

#include "project/effect_space.hpp"

namespace shv::tool {

constexpr std::size_t most_described_terms = 4096;

struct Description {
    std::string text;      ///< a C expression over effect names and `defined(DRIVER_MACRO)`; "1" for always
    bool complete = true;  ///< false when it would be too long and `text` holds in only some of the variants
};

/// An expression with at most `most_terms` terms that agrees with `cond` on every legal variant.
Description describe(Cond cond, const EffectSpace& space, std::size_t most_terms = most_described_terms);

/// The same, but shortened where the rules allow, which is slower.
Description describe_briefly(Cond cond, const EffectSpace& space, std::size_t most_terms = most_described_terms);

/// A mask as `--mask` takes it: "SKIN,LIGHTS=2", or "0".
std::string mask_names(std::uint64_t mask, const Settings& settings);

}  // namespace shv::tool
