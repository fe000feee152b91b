// What `build`, `watch` and `lint` share.
#pragma once

#include "build/build.hpp"
#include "cli/commands.hpp"

namespace shv::tool {

fs::path project_file(const BuildCommand& command);
Project load(const BuildCommand& command);

/// Prints them, and says whether they make the command fail.
ExitStatus conclude(Diagnostics diagnostics, const BuildCommand& command);

/// Builds, writes the outputs if all is well, and prints the outcome.
class BuildRun {
public:
    BuildRun(const BuildCommand& command, Workers& workers);

    ExitStatus status = done;
    std::optional<Project> project;
    std::optional<Build> build;
};

}  // namespace shv::tool
