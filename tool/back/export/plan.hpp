// The files of an export. They are named by what goes into them, so any machine can work the whole plan out from the
// pack without compiling anything.
#pragma once

#include "back/emit/outputs.hpp"
#include "back/export/format.hpp"
#include "back/export/selection.hpp"
#include "back/export/wiring.hpp"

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

/// A run does every `count`-th job. The first shard also writes the index and the manifest.
struct Shard {
    std::size_t index = 0;
    std::size_t count = 1;
};

struct ExportPlan {
    std::string project;
    /// The files that share a text, and so one compile. The order is the same on every machine.
    std::vector<std::vector<PlannedFile>> jobs;
    std::size_t variants = 0;
    bool has_reflection = false;
    std::string index;  ///< the text of index.json
};

/// The result points into `selections`.
ExportPlan plan_export(const pack::Reader& reader, std::span<const Selection> selections, const ExportFormat& format,
                       Workers& workers);

/// The text that a format starts from.
std::string source_text(const pack::Reader& reader, const StageOfVariant& source, const ExportFormat& format);

/// Whether it has the form of a planned file's name.
bool is_stage_file_name(std::string_view name);

/// Whether it is a file of the format `glsl`, whose name has the hash of its very text.
bool is_glsl_file(const fs::path& file);

/// Where `build --glsl` writes.
inline std::string glsl_folder_name(std::string_view project) { return concat(project, "_glsl"); }

}  // namespace shv::tool
