#pragma once

#include <atomic>
#include <optional>

#include "base/support/files.hpp"
#include "base/support/hash.hpp"

namespace shv::tool {

struct Converted {
    std::string shader;
    std::string reflection;  ///< what the manifest does not say about it; often empty
};

/// Converted stages as files, named by their input and the tool. A missing or damaged entry is a miss, and one that
/// cannot be written is not kept. Any number of threads and machines may share a folder.
class ExportCache {
public:
    /// An empty path keeps nothing.
    ExportCache(fs::path folder, std::uintmax_t most_bytes);
    /// If it has stored anything, drops the entries that were used longest ago until the rest fit the limit.
    ~ExportCache();

    [[nodiscard]] std::optional<Converted> load(Hash content) const;
    void store(Hash content, const Converted& converted);

    /// The user's own; empty if there is no home folder.
    static fs::path usual_folder();

private:
    [[nodiscard]] fs::path path_of(Hash content) const;
    void prune() const;

    fs::path folder_;
    std::uintmax_t most_bytes_;
    Hash tool_;
    std::atomic<bool> has_grown_ = false;
};

}  // namespace shv::tool
