// The game's values for run-time defines. They are numbers until they are written here, so no value can be anything
// but a constant of the define's type.
#pragma once

#include "shv/pack_reader.hpp"
#include "shv/shv.hpp"

namespace shv::detail {

/// Why the game's values do not suit the pack, or an empty string.
std::string check_defines(const pack::Reader& reader, const Options& options);

/// The game's value, or else the default, as one operand in GLSL. The value must have passed `check_defines`.
std::string define_text(const pack::DefineInfo& define, const Options& options);

}  // namespace shv::detail
