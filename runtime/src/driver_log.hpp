#pragma once

#include "shv/pack_reader.hpp"

namespace shv::detail {

/// A driver's compile log with each reference to a line of the text replaced by its file and line. It knows
/// "0:12(5):" (Mesa), "0(12) :" (NVIDIA) and "ERROR: 0:12:" (most others).
std::string with_source_lines(std::string_view log, const std::vector<pack::SourceLine>& origins);

}  // namespace shv::detail
