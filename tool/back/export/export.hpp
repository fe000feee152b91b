// Writes chosen variants as files. It is the one step whose cost grows with the variants.
#pragma once

#include "back/export/plan.hpp"
#include "base/diagnostics/diagnostic.hpp"

namespace shv::tool {

struct ExportOptions {
    ExportFormat format;
    fs::path folder;
    fs::path cache;
    std::uintmax_t cache_bytes = 0;
    Shard shard;
    std::function<void(std::size_t planned, std::size_t done)> progress;
};

struct ExportResult {
    std::size_t variants = 0;
    std::size_t files = 0;
    std::size_t compiles = 0;
    Diagnostics warnings;
    std::vector<fs::path> written;  ///< with those that were up to date; sorted
};

/// Throws Fatal.
ExportResult export_variants(const pack::Reader& reader, std::span<const Selection> selections,
                             const ExportOptions& options, const Snapshot& inputs, Workers& workers);

}  // namespace shv::tool
