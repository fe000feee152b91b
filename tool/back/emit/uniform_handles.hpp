#pragma once

#include "back/emit/identifiers.hpp"
#include "shv/pack_reader.hpp"

namespace shv::tool {

/// The inside of a C++ header's `uniforms` namespace: a typed handle for each uniform, shaped like the uniform itself.
/// The user's names that it declares go into `declared`.
std::string uniform_handles(const pack::Reader& reader, NameSet& declared);

}  // namespace shv::tool
