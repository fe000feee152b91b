// Respells a stage for a target. It works on tokens with their conditions, before validation, so whatever it cannot
// bridge is reported like any other fault. docs/targets.md lists what it does.
#pragma once

#include "preprocess/stage_text.hpp"

namespace shv::tool {

/// `for_spirv` also frees the names that only glslang or Vulkan reserve.
void bridge(StageText& text, const Settings& settings, Version target, Sources& sources, bool for_spirv = false);

/// A name, or a path such as `lamp.sample`, as the shader has it. The bridge changes those that the target reserves.
std::string written_name(std::string_view bridged);

}  // namespace shv::tool
