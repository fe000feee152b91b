// Every output of every command is written here, so these rules hold for all of them:
//
// - A file is replaced or removed only if its content shows that shadervariants wrote it for this project, and never
//   if the run has looked at it as an input.
// - A symbolic link stays, and the file that it leads to is written.
// - A file that already has the right bytes is left untouched.
// - The files of a set are written under temporary names and then renamed, so a failure leaves the old set whole.
#pragma once

#include <functional>
#include <set>

#include "base/support/snapshot.hpp"

namespace shv::tool {

/// Says whether the bytes that are in an output's place are an earlier version of that output.
using Recogniser = std::function<bool(std::string_view old)>;

struct OutputFile {
    fs::path path;
    std::string bytes;
    Recogniser is_ours;
};

using Outputs = std::vector<OutputFile>;

/// Threads may share one if they publish different files. All of it throws Fatal.
class Publisher {
public:
    /// Makes `folder`. Publishers for one folder take turns, also between processes.
    Publisher(const fs::path& folder, const Snapshot& inputs);

    /// Fails now if `publish` would refuse these.
    void check(const Outputs& outputs);

    /// Writes `outputs`, and then removes those of `obsolete` that are ours.
    void publish(const Outputs& outputs, const Outputs& obsolete = {});

private:
    struct Change {
        const OutputFile* output;
        fs::path real;
        fs::file_status old;
    };

    std::vector<Change> plan(const Outputs& outputs);
    void remove(const OutputFile& obsolete);

    fs::path folder_;
    std::set<fs::path> inputs_;
    std::mutex mutex_;
    Router router_;
    std::weak_ptr<const void> turn_;  // the lock on the folder, held while any thread is writing
};

}  // namespace shv::tool
