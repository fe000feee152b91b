#pragma once

#include <span>
#include <string>
#include <unordered_map>

#include "emit/built_program.hpp"

namespace shv::tool {

struct WrittenPack {
    std::string bytes;
    /// For each program, its descriptions by the `When` that they have in the pack.
    std::vector<std::unordered_map<std::uint32_t, std::string_view>> descriptions;
};

WrittenPack write_pack(const Project& project, std::span<const BuiltProgram* const> programs);

}  // namespace shv::tool
