#pragma once

#include "build/program.hpp"
#include "emit/outputs.hpp"

namespace shv::tool {

/// Builds all of a project's programs in memory. It neither prints nor writes.
class Build {
public:
    /// `project` and `workers` must outlive it.
    Build(const Project& project, const BuildOptions& options, Workers& workers);

    [[nodiscard]] const Diagnostics& diagnostics() const { return diagnostics_; }
    [[nodiscard]] std::size_t compiles() const { return compiles_; }
    /// Of each program, counting only the effects that it reads; summed.
    [[nodiscard]] std::uint64_t variants() const;
    [[nodiscard]] std::vector<fs::path> inputs();

    /// The pack, manifest and header. There must be no errors.
    [[nodiscard]] Outputs outputs() const;

private:
    [[nodiscard]] std::vector<const BuiltProgram*> programs() const;

    const Project& project_;
    Workers& workers_;
    Sources sources_;
    std::vector<Macro> defines_;
    std::vector<ProgramResult> results_;
    Diagnostics diagnostics_;
    std::size_t compiles_ = 0;
};

}  // namespace shv::tool
