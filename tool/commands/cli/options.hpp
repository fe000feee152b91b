#pragma once

#include "commands/cli/commands.hpp"

namespace shv::tool {

/// Reads the command line and runs the command that it names.
ExitStatus run_command_line(int argc, char** argv);

}  // namespace shv::tool
