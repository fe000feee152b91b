// The files of an export. They are named by what goes into them, so any machine can work the whole plan out from the
// pack without compiling anything.
#pragma once

#include "emit/outputs.hpp"
#include "export/format.hpp"
#include "export/selection.hpp"
#include "export/wiring.hpp"

namespace shv::tool {

/// One stage of one variant.
struct StageOfVariant {
    const pack::Edition* edition;
    std::uint32_t stage;
    std::uint64_t mask;
};

struct PlannedFile {
    std::string name;
    Hash content;  ///< stands for the text and its wiring
    StageOfVariant source;
};

struct ExportPlan {
    /// The files that share a text, and so one compile. The order is the same on every machine.
    std::vector<std::vector<PlannedFile>> jobs;
    std::size_t variants = 0;
    OutputFile index;
};

/// The result points into `selections`.
ExportPlan plan_export(const pack::Reader& reader, std::span<const Selection> selections, const ExportFormat& format,
                       Workers& workers);

/// The text that a format starts from.
std::string source_text(const pack::Reader& reader, const StageOfVariant& source, const ExportFormat& format);

/// Removes the files that are named like a plan's and are not in this one.
void remove_stale(const fs::path& folder, const ExportPlan& plan);

}  // namespace shv::tool
