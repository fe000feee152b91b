// A pack's reflection as JSON: for all variants, and for one. docs/manifest.md describes both.
#pragma once

#include "shv/pack_reader.hpp"

namespace shv::tool {

std::string manifest_json(const pack::Reader& reader);

std::string variant_json(const pack::Reader& reader, const pack::Edition& edition, std::uint64_t mask);

}  // namespace shv::tool
