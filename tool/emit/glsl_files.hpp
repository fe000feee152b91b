// `--glsl`: each distinct stage text as a file, with an index from masks to files.
#pragma once

#include <optional>

#include "emit/outputs.hpp"
#include "shv/pack_reader.hpp"

namespace shv::tool {

/// The folder for them, inside the output folder.
fs::path glsl_folder(const pack::Reader& reader);

/// With a `mask_file`, only the masks that it lists, one on each line. Throws Fatal at a bad line, and if there are too
/// many variants without one.
Outputs glsl_files(const pack::Reader& reader, const std::optional<fs::path>& mask_file);

/// Whether a file in that folder is named like those that `glsl_files` makes.
bool is_glsl_output(const fs::path& file);

}  // namespace shv::tool
