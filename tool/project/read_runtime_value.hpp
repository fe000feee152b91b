#pragma once

#include "project/toml_file.hpp"

namespace shv::tool {

/// Reads `{ default = ..., max = ..., runtime = true }`. Throws Fatal.
RuntimeValue read_runtime_value(const TomlFile& file, std::string_view name, const toml::table& keys);

}  // namespace shv::tool
