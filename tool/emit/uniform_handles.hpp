#pragma once

#include "shv/pack_reader.hpp"

namespace shv::tool {

/// The inside of a C++ header's `uniforms` namespace: a typed handle for each uniform, shaped like the uniform itself.
std::string uniform_handles(const pack::Reader& reader);

}  // namespace shv::tool
