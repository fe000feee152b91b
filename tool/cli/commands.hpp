// The commands, once their options have been read. Each prints, and returns the exit status.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "diagnostics/format.hpp"
#include "shv/pack_format.hpp"

namespace shv::tool {

enum ExitStatus : int { done = 0, faulty_input = 1, wrong_usage = 2 };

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
    std::optional<std::string> depfile;
    std::optional<std::string> depfile_target;
    ErrorFormat format = ErrorFormat::gcc;
    bool warnings_are_errors = false;
    bool quiet = false;
};

/// Which variant `expand` and `reflect` are about.
struct VariantChoice {
    std::string pack;
    std::string program;
    std::string mask = "0";
};

struct ExpandCommand {
    VariantChoice variant;
    std::string stage;
    bool origins = false;
};

ExitStatus run_build(const BuildCommand& command);
ExitStatus run_expand(const ExpandCommand& command);
ExitStatus run_reflect(const VariantChoice& choice);

}  // namespace shv::tool
