#include <thread>

#include "commands/cli/building.hpp"
#include "commands/cli/terminal.hpp"

namespace shv::tool {
namespace {

std::vector<bool> which_exist(const std::vector<fs::path>& paths) {
    std::vector<bool> exist;
    exist.reserve(paths.size());
    std::error_code missing;
    for (const fs::path& path : paths) exist.push_back(fs::exists(path, missing));
    return exist;
}

/// Polling works on every file system and with every editor's way of saving, and a few hundred files take a
/// millisecond. It returns once the files have changed and then held still, since a save may be several steps.
///
/// Of the outputs only their presence counts: one was deleted, or a file that was in the way has gone. If their content
/// counted, two watchers of one folder would never rest.
void wait_for_change(Builder& builder, bool has_written) {
    constexpr unsigned polls_per_look_at_outputs = 10;  // there may be thousands
    const std::vector<fs::path>& outputs = builder.outputs();
    const std::pair unchanged(Hash{0}, has_written ? std::vector(outputs.size(), true) : which_exist(outputs));
    auto last = unchanged;
    for (unsigned poll = 1;; ++poll) {
        const bool is_settling = last != unchanged;
        std::this_thread::sleep_for(std::chrono::milliseconds(is_settling ? 10 : 25));
        std::pair now(builder.workspace().changes(),
                      is_settling || poll % polls_per_look_at_outputs == 0 ? which_exist(outputs) : last.second);
        if (is_settling && now == last) return;
        last = std::move(now);
    }
}

}  // namespace

ExitStatus run_watch(const BuildCommand& command) {
    Builder builder(command);
    if (!command.quiet) print(stderr, concat("watching ", command.project, " and its shaders; stop with Ctrl+C\n"));
    for (;;) {
        const bool has_written = builder.run() == done;
        if (!has_written && !command.quiet) print(stderr, "the outputs are left as they were\n");
        std::fflush(standard_output());
        wait_for_change(builder, has_written);
    }
}

}  // namespace shv::tool
