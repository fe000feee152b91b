#pragma once

#include <unordered_map>
#include <vector>

#include "base/support/files.hpp"

namespace shv::tool {

/// Where a path leads on disk, and what could make it lead elsewhere.
struct Route {
    /// Absolute and without links. If there is no such file, it is where writing to the path would make one.
    fs::path real;
    /// `none` if the system would not say, as in a folder that may not be entered.
    fs::file_type type = fs::file_type::directory;
    /// The folders that hold the links on the way, and the one in which the way breaks off. A folder's time changes
    /// when one of its links is re-pointed or a file is added to it, while the time of `real` need not.
    std::vector<fs::path> forks{};
    std::error_code error{};

    [[nodiscard]] bool exists() const { return type != fs::file_type::not_found && type != fs::file_type::none; }
};

/// Follows paths one name at a time. It remembers the way to each folder, so that most paths cost one system call.
class Router {
public:
    Route follow(const fs::path& path) { return follow(path, 0); }

private:
    Route follow(const fs::path& path, unsigned links);

    std::unordered_map<std::string, Route> folders_;
};

}  // namespace shv::tool
