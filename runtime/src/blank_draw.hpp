#pragma once

#include "state.hpp"

namespace shv::detail {

/// Draws with the variant, which is bound, so that the driver finishes compiling it. No pixel changes, and all state
/// is as before. The game's framebuffer, blending, textures and vertex format stay in force, since drivers compile for
/// those too.
///
/// It does nothing where a draw could have an effect or be an error: for a variant that can write to memory, and
/// without a complete framebuffer.
void draw_blank(const Gl& gl, Source source, const LinkedProgram& variant);

}  // namespace shv::detail
