// Takes one program through the whole pipeline.
#pragma once

#include <memory>
#include <set>

#include "back/emit/pack_writer.hpp"
#include "base/support/workers.hpp"
#include "check/compiler/compile_cache.hpp"
#include "check/link/linking.hpp"
#include "project/project.hpp"

namespace shv::tool {

struct BuildOptions {
    bool exhaustive = false;
    /// For each program; 0 means the default.
    std::size_t max_compiles = 0;
    /// Told how many more compiles are planned and how many more are done. Called from any thread.
    std::function<void(std::size_t planned, std::size_t done)> progress;
    /// Shown each program that has passed, for each target. Called from any thread.
    std::function<void(const BuiltProgram&)> inspect;

    [[nodiscard]] std::size_t budget() const {
        return max_compiles != 0 ? max_compiles : exhaustive ? limits::exhaustive_compiles : limits::default_compiles;
    }
};

struct BuildContext {
    const Project& project;
    const BuildOptions& options;
    Sources& sources;
    Workers& workers;
    CompileCache& compile_cache;
};

struct ProgramResult {
    std::vector<PackedEdition> editions;
    Diagnostics diagnostics;
    std::size_t compiles = 0;
    /// The names of the effects that it reads; nothing if it stopped before it had read all its files.
    std::optional<std::set<std::string>> effects_read = std::set<std::string>();
    /// Each path that it tried to open, and what it found.
    std::map<std::string, const SourceFile*> inputs;
};

/// For each target: its main edition, and as needed its uber form and the two for run-time defines.
ProgramResult build_program(const ProgramEntry& entry, const BuildContext& context);

}  // namespace shv::tool
