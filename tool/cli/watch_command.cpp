#include <thread>

#include "cli/building.hpp"
#include "cli/terminal.hpp"

namespace shv::tool {
namespace {

/// A missing file has one too.
using Stamp = std::pair<fs::file_time_type, std::uintmax_t>;
using Stamps = std::map<fs::path, Stamp>;

Stamp stamp_of(const fs::path& path) {
    std::error_code missing;
    return {fs::last_write_time(path, missing), fs::file_size(path, missing)};
}

Stamps renewed(Stamps stamps) {
    for (auto& [path, stamp] : stamps) stamp = stamp_of(path);
    return stamps;
}

/// Polling works on every file system and with every editor's way of saving, and a few hundred files take a
/// millisecond. It returns once the files have changed and then held still, since a save may be several steps.
Stamps wait_for_change(const Stamps& built_from) {
    for (Stamps last = built_from;;) {
        std::this_thread::sleep_for(std::chrono::milliseconds(last == built_from ? 25 : 10));
        Stamps now = renewed(last);
        if (now != built_from && now == last) return now;
        last = std::move(now);
    }
}

}  // namespace

ExitStatus run_watch(const BuildCommand& command) {
    Workers workers(command.jobs);
    if (!command.quiet)
        print(stderr, concat("watching ", project_file(command).string(), " and its shaders; stop with Ctrl+C\n"));
    for (Stamps stamps = renewed({{project_file(command), {}}});; stamps = wait_for_change(stamps)) {
        // The file system's clock may lag by a tick.
        const auto start = fs::file_time_type::clock::now() - std::chrono::milliseconds(10);
        const BuildRun run(command, workers);
        if (run.status != done && !command.quiet) print(stderr, "the outputs are left as they were\n");
        std::fflush(standard_output());
        for (const fs::path& path : run.build ? run.build->paths_tried() : std::set<fs::path>()) {
            // A file that was first read in this build may have been saved since.
            const Stamp now = stamp_of(path);
            stamps.try_emplace(path, now.first >= start ? Stamp() : now);
        }
    }
}

}  // namespace shv::tool
