// Takes one program through the whole pipeline.
#pragma once

#include <memory>

#include "emit/built_program.hpp"
#include "link/linking.hpp"
#include "preprocess/macros.hpp"
#include "support/workers.hpp"

namespace shv::tool {

struct BuildOptions {
    bool exhaustive = false;
    /// For each program; 0 means the default.
    std::size_t max_compiles = 0;
    /// Told how many more compiles are planned and how many more are done. Called from any thread.
    std::function<void(std::size_t planned, std::size_t done)> progress;
    /// For tests.
    CoverRules cover_rules_off;
    LinkRules link_rules_off;

    [[nodiscard]] std::size_t budget() const {
        return max_compiles != 0 ? max_compiles : exhaustive ? limits::exhaustive_compiles : limits::default_compiles;
    }
};

struct BuildContext {
    const Project& project;
    const BuildOptions& options;
    Sources& sources;
    Workers& workers;
    std::span<const Macro> defines;
};

struct ProgramResult {
    BuiltProgram built;
    Diagnostics diagnostics;
    std::size_t compiles = 0;
    /// False if it stopped before it had read all its files.
    bool read_completely = false;
};

ProgramResult build_program(const ProgramEntry& entry, const BuildContext& context);

}  // namespace shv::tool
