// Rewrites a variant's text where SPIR-V cannot take it as it is.
#pragma once

#include "export/plan.hpp"

namespace shv::tool {

struct Lifted {
    std::string text;
    Version version;
};

/// Brings the text up to 330 or 310 es. OpenGL's SPIR-V has no `bool` uniforms, so for that format they become `int`
/// at the same locations. Unless `is_forced`, a text that seems to need nothing is left alone.
Lifted lift(const pack::Reader& reader, const StageOfVariant& source, std::string text, const ExportFormat& format,
            bool is_forced);

}  // namespace shv::tool
