// A rebuild takes unchanged programs out of the last pack. A hidden file beside it says what each was built from.
#pragma once

#include "build/program.hpp"
#include "emit/outputs.hpp"

namespace shv::tool {

/// Stands for all that a build depends on besides shader files, the tool itself included.
Hash rebuild_key(const Project& project, const BuildOptions& options);

/// Nothing for a project so small that it builds about as fast without.
std::optional<OutputFile> record_build(const Project& project, Hash key, const Pack& pack,
                                       std::span<const ProgramResult> results);

class LastBuild {
public:
    LastBuild() = default;
    /// A record that is missing, damaged or of another key or pack keeps nothing.
    LastBuild(const Project& project, Hash key, const fs::path& folder);

    /// May be called from several threads at once.
    [[nodiscard]] std::optional<ProgramResult> unchanged(std::size_t program, const BuildContext& context) const;

private:
    std::optional<Pack> pack_;
    std::vector<std::string> records_;
};

}  // namespace shv::tool
