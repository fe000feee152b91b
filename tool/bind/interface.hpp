// A program's reflection, with names flattened as GL does it. Conditions here are on masks alone.
#pragma once

#include <string>

#include "bind/bindings.hpp"

namespace shv::tool {

struct Entry {
    Cond when;
    std::string name;     ///< as the shader has it
    std::string gl_name;  ///< as the text has it
    std::string_view type;
    std::int64_t array_size = 1;
    std::uint32_t flags = 0;  ///< pack::Flag
    Cond unused{};            ///< the part of `when` in which `main` does not reach it
};

/// A uniform, attribute or output. -1 stands for no location or unit.
struct LocatedEntry : Entry {
    std::int64_t location = -1;
    std::int64_t unit = -1;
};

struct MemberEntry : Entry {
    std::int64_t offset = 0;
    std::int64_t array_stride = 0;
    std::int64_t matrix_stride = 0;
    std::int64_t top_level_stride = 0;
};

struct BlockEntry : Entry {
    std::int64_t binding = 0;
    std::vector<Case<std::int64_t>> sizes;
    std::vector<MemberEntry> members;
};

struct Interface {
    std::vector<LocatedEntry> uniforms;
    std::vector<BlockEntry> blocks;
    std::vector<LocatedEntry> attributes;
    std::vector<LocatedEntry> outputs;
    /// By the stage that writes them. `array_size` counts locations.
    std::map<Stage, std::vector<LocatedEntry>> varyings;
};

/// Throws Fatal past the limit on entries.
Interface flatten_interface(std::span<const Module> stages, const Numbers& numbers, const Bindings& bindings);

}  // namespace shv::tool
