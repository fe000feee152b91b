#pragma once

#include <span>
#include <string>
#include <vector>

#include "emit/pack_builder.hpp"
#include "support/files.hpp"
#include "support/workers.hpp"

namespace shv::tool {

struct OutputFile {
    fs::path path;  ///< relative to the output folder, or absolute
    std::string bytes;
    /// Text that every version of this file has near its start. A file in its place without it is the user's own, and
    /// is not overwritten. Empty for a file that is always ours.
    std::string_view mark;
};

constexpr std::string_view json_mark = R"("generator": "shadervariants")";

/// The pack comes first.
using Outputs = std::vector<OutputFile>;

Outputs make_outputs(const Pack& pack, Workers& workers);

/// A Makefile rule that makes `target` depend on `inputs`, as Make and Ninja read it.
std::string depfile(const fs::path& target, std::span<const fs::path> inputs);

}  // namespace shv::tool
