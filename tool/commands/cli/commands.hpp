// The commands, once their options have been read. Each prints, and returns the exit status or throws.
#pragma once

#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

#include "base/diagnostics/format.hpp"

namespace shv::tool {

enum ExitStatus : int { done = 0, faulty_input = 1, wrong_usage = 2 };

struct UsageError : std::runtime_error {
    using std::runtime_error::runtime_error;
};

struct DepfileChoice {
    std::optional<std::string> file;
    std::optional<std::string> target;
};

/// For `build`, `watch` and `lint`.
struct BuildCommand {
    std::string project = "shadervariants.toml";
    std::string output = ".";
    std::vector<std::string> include_dirs;
    std::vector<std::string> defines;
    unsigned jobs = 0;
    std::size_t max_compiles = 0;
    bool exhaustive = false;
    bool glsl = false;
    std::optional<std::string> masks;
    std::optional<std::string> copy_pack;
    DepfileChoice depfile;
    ErrorFormat format = ErrorFormat::gcc;
    bool warnings_are_errors = false;
    bool quiet = false;
};

struct VariantChoice {
    std::string pack;
    std::string program;
    std::string mask = "0";
    std::string target;
};

struct ExpandCommand {
    VariantChoice variant;
    std::string stage;
    bool origins = false;
};

struct BenchCommand {
    VariantChoice variant;
    std::string size;
    std::vector<std::string> uniforms;
    std::vector<std::string> textures;
    std::optional<std::string> picture;
    unsigned warm_up = 30;
    unsigned frames = 120;
    unsigned rounds = 20;
    bool json = false;
};

struct ExportCommand {
    std::string pack;
    std::string to;
    std::string output;
    std::optional<std::string> masks;
    std::string target;
    std::string shard = "1/1";
    std::optional<std::string> cache;
    unsigned cache_megabytes = 512;
    bool no_cache = false;
    DepfileChoice depfile;
    unsigned jobs = 0;
    bool quiet = false;
};

struct ReportCommand {
    std::string pack;
    std::string output;
    std::vector<std::string> benches;
};

ExitStatus run_build(const BuildCommand& command);
ExitStatus run_watch(const BuildCommand& command);
ExitStatus run_lint(const BuildCommand& command);
ExitStatus run_init(const std::vector<std::string>& shaders);
ExitStatus run_expand(const ExpandCommand& command);
ExitStatus run_reflect(const VariantChoice& choice);
ExitStatus run_bench(const BenchCommand& command);
ExitStatus run_export(const ExportCommand& command);
ExitStatus run_report(const ReportCommand& command);

}  // namespace shv::tool
