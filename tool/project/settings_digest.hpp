// What a program's settings mean, apart from where they are written, so that a rebuild can tell whether they changed.
#pragma once

#include "base/support/hash.hpp"
#include "project/project.hpp"

namespace shv::tool {

/// Spells paths from the project's folder on, so that what is stored does not depend on where that is.
class ProjectPaths {
public:
    explicit ProjectPaths(const Project& project) : folder_((project.file.parent_path() / "").string()) {}

    [[nodiscard]] const std::string& folder() const { return folder_; }
    [[nodiscard]] bool is_inside(const std::string& path) const {
        return folder_.empty() ? fs::path(path).is_relative() : path.starts_with(folder_);
    }
    [[nodiscard]] std::string relative(const std::string& path) const {
        return is_inside(path) ? '+' + path.substr(folder_.size()) : '=' + path;
    }
    [[nodiscard]] std::string restored(const std::string& relative) const {
        return (relative.starts_with('+') ? folder_ : "") + relative.substr(1);
    }

private:
    std::string folder_;
};

struct SettingsDigest {
    Hash hash = 0;
    /// Where each setting is written. With the same hash, the n-th place is that of the same setting.
    std::vector<Place> places;
    /// Likewise, what diagnostics call each prelude that stands in the project file.
    std::vector<fs::path> inline_files;
};

/// Throws Fatal where the program's settings contradict each other.
SettingsDigest digest_settings(const Project& project, const ProgramEntry& program);

}  // namespace shv::tool
