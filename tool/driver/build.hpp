#pragma once

#include "driver/program.hpp"

namespace shv::tool {

class KeptPrograms;

/// Builds all of a project's programs in memory. It neither prints nor writes.
class Build {
public:
    /// From the files on disk, and from nothing that was built before.
    Build(const Project& project, const BuildOptions& options, Workers& workers);
    Build(const Project& project, const BuildOptions& options, Workers& workers, std::shared_ptr<Snapshot> files,
          KeptPrograms& kept);

    [[nodiscard]] const Diagnostics& diagnostics() const { return diagnostics_; }
    [[nodiscard]] std::size_t compiles() const { return compiles_; }
    /// Of each program and target, counting only the effects that it reads; summed.
    [[nodiscard]] std::uint64_t variants() const;

    /// There must be no errors.
    [[nodiscard]] Pack pack() const;

private:
    void run(const BuildContext& context, KeptPrograms* kept);

    Sources sources_;
    std::optional<Pack> head_;
    std::vector<ProgramResult> results_;
    Diagnostics diagnostics_;
    std::size_t compiles_ = 0;
};

}  // namespace shv::tool
