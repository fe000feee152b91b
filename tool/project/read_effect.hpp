#pragma once

#include "project/toml_file.hpp"

namespace shv::tool {

/// One entry of an `effects` table.
Effect read_effect(const TomlFile& file, const toml::key& key, const toml::node& node);

}  // namespace shv::tool
