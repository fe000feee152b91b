// What `build`, `watch` and `lint` share.
#pragma once

#include "commands/cli/commands.hpp"
#include "driver/workspace.hpp"

namespace shv::tool {

BuildRequest request_of(const BuildCommand& command);

/// Prints them, and says whether they make the command fail.
ExitStatus conclude(Diagnostics diagnostics, const BuildCommand& command);

class Builder {
public:
    explicit Builder(const BuildCommand& command) : command_(command), workspace_(command.jobs) {}

    /// Builds, writes the outputs if all is well, and prints the outcome.
    ExitStatus run();

    Workspace& workspace() { return workspace_; }
    /// The files that it last wrote or tried to write.
    [[nodiscard]] const std::vector<fs::path>& outputs() const { return outputs_; }

private:
    void write_outputs(const Pack& pack);

    const BuildCommand& command_;
    Workspace workspace_;
    std::vector<fs::path> outputs_;
};

}  // namespace shv::tool
