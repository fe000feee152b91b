#pragma once

#include "build/program.hpp"
#include "emit/outputs.hpp"

namespace shv::tool {

/// Builds all of a project's programs in memory. It neither prints nor writes.
class Build {
public:
    /// `project` and `workers` must outlive it. Programs whose files have not changed since the build into
    /// `last_folder` are taken from there.
    Build(const Project& project, const BuildOptions& options, Workers& workers,
          const std::optional<fs::path>& last_folder = {});

    [[nodiscard]] const Diagnostics& diagnostics() const { return diagnostics_; }
    [[nodiscard]] std::size_t compiles() const { return compiles_; }
    /// Of each program and target, counting only the effects that it reads; summed.
    [[nodiscard]] std::uint64_t variants() const;
    [[nodiscard]] std::vector<fs::path> inputs();
    /// Every path whose appearing, changing or vanishing could change the result.
    [[nodiscard]] std::set<fs::path> paths_tried() const;

    /// For both there must be no errors.
    [[nodiscard]] Pack pack() const;
    [[nodiscard]] Outputs outputs(const Pack& pack) const;

private:
    const Project& project_;
    Workers& workers_;
    Hash key_;
    Sources sources_;
    std::optional<Pack> head_;
    std::vector<ProgramResult> results_;
    Diagnostics diagnostics_;
    std::size_t compiles_ = 0;
};

}  // namespace shv::tool
