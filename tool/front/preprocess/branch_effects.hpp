// Effects that a shader tests with `if`: the text of their macros, and the uniforms that hold them.
#pragma once

#include "front/preprocess/stage_text.hpp"

namespace shv::tool {

/// What a macro of a constant effect stands for when the effect has the value at `index`.
std::string constant_text(const Effect& effect, std::string_view macro, std::size_t index, Version version);

/// An expression that picks among those texts. It reads the bits from `engine_mask`, or if that is empty from one
/// `uniform bool` for each, which every version of GLSL has.
std::string dynamic_text(const Effect& effect, std::string_view macro, std::string_view engine_mask, Version version);

/// Declares those uniforms in the variants that use them.
void declare_effect_bits(StageText& text, Sources& sources);

/// Which bit a uniform stands for, if it is one of them.
std::optional<unsigned> effect_bit_of(std::string_view uniform);

}  // namespace shv::tool
