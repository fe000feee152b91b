// `bench`: the runtime's cost benchmark on a canvas of its own.
#pragma once

#include "back/emit/pack_builder.hpp"
#include "base/diagnostics/diagnostic.hpp"
#include "commands/measure/canvas.hpp"
#include "shv/cost.hpp"

namespace shv::tool {

struct Measurement {
    std::string renderer;
    Picture picture;
    CostReport costs;
    /// What the uber form takes more than the specialised variant, if the program has one.
    std::optional<EffectCost> uber;
    /// What a draw takes more when it follows another variant, if there is another.
    std::optional<EffectCost> change;
    Diagnostics warnings;
};

/// Throws Fatal. `progress` is told a share from 0 to 1.
Measurement measure(const Pack& pack, const pack::Edition& edition, Mask mask, CanvasInputs inputs,
                    const CostOptions& options, const std::function<void(double)>& progress);

}  // namespace shv::tool
