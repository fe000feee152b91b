#pragma once

#include "../state.hpp"
#include "shv/cost.hpp"

namespace shv::detail {

/// A row of the table, and how it is measured.
struct Trial {
    EffectCost row;
    /// The baseline without the effect; nothing if no phase is run for it.
    std::optional<Mask> mask;
    /// 0 for the whole frame, else one more than the index of a pass.
    std::size_t timer = 0;
};

/// `edition` is null for passes alone.
std::vector<Trial> plan_trials(const pack::Reader& reader, const pack::Edition* edition, std::span<const Pass> passes,
                               Mask baseline);

}  // namespace shv::detail
