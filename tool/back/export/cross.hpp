// Export's calls of SPIRV-Cross. Both throw Fatal at what it cannot do.
#pragma once

#include "back/export/cache.hpp"
#include "check/compiler/compiler.hpp"

namespace shv::tool {

/// Its reflection lists the names that had to change, if any.
Converted to_dialect(Spirv module, Version version, bool keeps_initializers, const Renames& source_names);

/// A Vulkan module's descriptors and its blocks' offsets, as JSON.
std::string describe_descriptors(Spirv module);

}  // namespace shv::tool
