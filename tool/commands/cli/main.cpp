#include <csignal>
#include <cstdlib>

#include "commands/cli/options.hpp"
#include "commands/cli/terminal.hpp"

int main(int argc, char** argv) {
    using namespace shv::tool;
#ifdef SIGXFSZ
    std::signal(SIGXFSZ, SIG_IGN);  // a file size limit then fails the write, which is reported
#endif
    ExitStatus status = run_command_line(argc, argv);
    if (std::fflush(standard_output()) != 0 || std::ferror(standard_output()) != 0) {
        print(stderr, "error: cannot write to standard output\n");
        status = faulty_input;
    }
    // A worker may still be preparing glslang, whose tables must then not be destroyed under it.
    std::_Exit(status);
}
