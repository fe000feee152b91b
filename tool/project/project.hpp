// What the project file says, checked for shape. docs/project-file.md describes the keys.
#pragma once

#include "project/settings.hpp"

namespace shv::tool {

struct SourceEntry {
    std::optional<Stage> stage;  ///< empty for a file with `#shader` sections
    Location location;
    Place place;
};

struct ProgramEntry {
    std::string name;
    std::vector<SourceEntry> sources;
    Settings own;
    Place place;
};

struct Project : Settings {
    fs::path file;
    std::string name;
    std::vector<ProgramEntry> programs;  ///< by name
    Heading command_line;

    /// Applies `-D NAME[=VALUE]`, which replaces a define of that name. Throws Fatal.
    void define(std::string_view option);
    /// Applies `-I FOLDER`.
    void include(const std::string& folder);

    /// All that applies to a program. Throws Fatal.
    [[nodiscard]] Settings settings_of(const ProgramEntry& program) const;
};

/// Both throw Fatal at the first fault, with its line.
Project load_project(const fs::path& file);
Project parse_project(std::string_view text, const fs::path& file);

}  // namespace shv::tool
