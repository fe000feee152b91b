// Respells a stage for a target. It works on tokens with their conditions, before validation, so whatever it cannot
// bridge is reported like any other fault. docs/targets.md lists what it does.
#pragma once

#include "preprocess/stage_text.hpp"

namespace shv::tool {

void bridge(StageText& text, const Settings& settings, Version target, Sources& sources);

/// A name, or a path such as `lamp.sample`, as the shader has it. The bridge changes those that the target reserves.
std::string written_name(std::string_view bridged);

}  // namespace shv::tool
