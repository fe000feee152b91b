#pragma once

#include <span>
#include <vector>

#include "preprocess/origins.hpp"

namespace shv::tool {

/// Where one stage of a program starts.
struct StageFile {
    Stage stage;
    Origins::Inclusion root;
    /// The whole file; or, with `#shader` sections, what precedes the first of them and then the stage's own.
    std::vector<std::span<const Lexeme>> parts;
};

/// A program's stages in pipeline order. Throws Fatal if a file is missing or the stages make no program.
std::vector<StageFile> open_stages(const ProgramEntry& program, Sources& sources);

/// Quotes look beside the including file first; angle brackets look there last.
std::optional<Origins::Inclusion> find_include(const fs::path& written, bool quoted, const Location& includer,
                                               std::span<const Location> include_dirs, Sources& sources);

}  // namespace shv::tool
