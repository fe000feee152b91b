#pragma once

#include "rewrite/pass.hpp"
#include "shv/pack_reader.hpp"

namespace shv::tool {

/// OpenGL's SPIR-V has no `bool` uniforms. This pass turns each uniform that holds one into a plain global, which is
/// filled from a new uniform for each of its `leaves`, with `int` in place of `bool`.
void replace_booleans(Rewriting& stage, const pack::Reader& reader, const std::vector<Case<pack::Uniform>>& leaves);

}  // namespace shv::tool
