#pragma once

#include "base/diagnostics/diagnostic.hpp"
#include "base/support/files.hpp"

namespace shv::tool {

struct Draft {
    std::string text;
    std::size_t programs = 0;
    std::size_t effects = 0;
    Diagnostics warnings;
};

/// A commented project file for shader files and folders, to be saved in the current folder. Throws Fatal.
Draft draft_project(const std::vector<std::string>& paths);

}  // namespace shv::tool
