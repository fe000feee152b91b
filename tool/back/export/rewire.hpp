#pragma once

#include "back/export/wiring.hpp"
#include "check/compiler/compiler.hpp"

namespace shv::tool {

/// Writes the wiring into a module as decorations. docs/export.md lists the descriptor sets that Vulkan gets.
Spirv rewire(const Spirv& module, Stage stage, const Wiring& wiring, bool for_vulkan);

}  // namespace shv::tool
