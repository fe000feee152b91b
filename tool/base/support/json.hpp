#pragma once

#include <string>

#include <nlohmann/json.hpp>

namespace shv::tool {

using Json = nlohmann::ordered_json;

/// Indented, except that a record without nested records stays on one line. Bytes that are not UTF-8 are replaced.
std::string to_text(const Json& json);

}  // namespace shv::tool
