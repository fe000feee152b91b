#pragma once

#include <string>

#include "base/diagnostics/diagnostic.hpp"

namespace shv::tool {

enum class ErrorFormat : std::uint8_t { gcc, msvc, json };

/// JSON gives one array, even for no diagnostics, and ignores `colour`.
std::string format_diagnostics(const Diagnostics& diagnostics, ErrorFormat format, bool colour = false);

}  // namespace shv::tool
