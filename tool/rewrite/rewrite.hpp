// Respells a program for the version that it is built for. That comes before validation, so whatever cannot be
// respelled is reported like any other fault. docs/targets.md lists what changes.
#pragma once

#include "front/analysis/module.hpp"
#include "glsl/dialect.hpp"
#include "project/effect_space.hpp"

namespace shv::tool {

class Rewriting;

/// Rewrites a program's stages, in order, and analyses the result. Without a target each keeps its own version, and
/// changes only where drivers for that version differ. `last_pass` sees the final names.
std::vector<Module> rewrite(std::vector<StageText> stages, const std::optional<Dialect>& target, EffectSpace& space,
                            Sources& sources, const std::function<void(Rewriting&)>& last_pass = {});

}  // namespace shv::tool
