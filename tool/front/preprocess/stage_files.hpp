#pragma once

#include <span>
#include <vector>

#include "front/preprocess/origins.hpp"

namespace shv::tool {

/// Where one stage of a program starts.
struct StageFile {
    Stage stage;
    Origins::Inclusion root;
    /// The whole file; or, with `#shader` sections, what precedes the first of them and then the stage's own.
    std::vector<std::span<const Lexeme>> parts;
    /// For each part, the variants that have it. Empty if all have all.
    std::vector<Cond> part_conditions{};
};

/// A program's stages in pipeline order. Throws Fatal if a file is missing or the stages make no program.
std::vector<StageFile> open_stages(const ProgramEntry& program, Inputs& files);

/// Throws Fatal if its file is missing.
Origins::Inclusion open_prelude(const Prelude& prelude, Inputs& files);

/// Quotes look beside the including file first; angle brackets look there last. The built-in library comes after both.
std::optional<Origins::Inclusion> find_include(const fs::path& written, bool quoted, const Location& includer,
                                               std::span<const Location> include_dirs, Inputs& files);

inline bool is_in_library(const Location& file) { return file.portable.generic_string().starts_with("<shv/"); }

/// The message for an include that was not found.
std::string not_found(std::string_view written);

}  // namespace shv::tool
