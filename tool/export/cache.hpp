#pragma once

#include <optional>

#include "support/files.hpp"
#include "support/hash.hpp"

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
    explicit ExportCache(fs::path folder);

    [[nodiscard]] std::optional<Converted> load(Hash content) const;
    void store(Hash content, const Converted& converted) const;

    /// The user's own; empty if there is no home folder.
    static fs::path usual_folder();

private:
    fs::path folder_;
    Hash tool_;
};

}  // namespace shv::tool
