#pragma once

#include "base/support/json.hpp"
#include "shv/pack_reader.hpp"

namespace shv::tool {

/// One page that needs nothing else. `benches` are outputs of `bench --json`.
std::string report_page(const pack::Reader& reader, const Json& benches);

}  // namespace shv::tool
