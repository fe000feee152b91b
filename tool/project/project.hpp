// What the project file says, checked for shape. docs/project-file.md describes the keys.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "diagnostics/diagnostic.hpp"
#include "shv/pack_format.hpp"
#include "support/files.hpp"

namespace shv::tool {

using pack::Stage;

struct Effect {
    std::string name;
    unsigned bit = 0;
    unsigned width = 1;
    std::vector<std::string> macros;
    /// The macros' text for each index that the bits can hold; nothing where they are undefined.
    std::vector<std::optional<std::string>> values;
    /// A plain on/off effect, as opposed to one with a `values` key.
    bool is_switch = true;
    Place place;

    [[nodiscard]] std::uint64_t mask() const { return (~std::uint64_t{0} >> (64 - width)) << bit; }
    [[nodiscard]] bool has_value(const std::optional<std::string>& value) const {
        return std::ranges::find(values, value) != values.end();
    }
    [[nodiscard]] std::string value_name(std::size_t index) const { return values[index].value_or("false"); }
};

struct Rule {
    std::string text;
    Place place;
};

struct Define {
    std::string name;  ///< with its parameter list, if it has one
    std::string text;
    Place place;
};

/// A file or folder: where it is, and what outputs call it, which must not depend on where the checkout is.
struct Location {
    fs::path path;
    fs::path portable;
};

struct SourceEntry {
    std::optional<Stage> stage;  ///< empty for a file with `#shader` sections
    Location location;
    Place place;
};

struct ProgramEntry {
    std::string name;
    std::vector<SourceEntry> sources;
    Place place;
};

/// Resources that the game's devices have; the keys of `[limits]`.
enum class Resource : std::uint8_t { samplers, combined_samplers, varyings, attributes, uniforms, blocks, block_size };
constexpr std::array<std::string_view, 7> resource_names{
    "samplers", "combined_samplers", "varyings", "attributes", "uniforms", "blocks", "block_size"};
using DeviceLimits = std::array<std::optional<std::int64_t>, resource_names.size()>;

struct Project {
    fs::path file;
    std::string name;
    std::vector<Location> include_dirs;
    std::vector<Rule> rules;
    std::vector<Define> defines;
    std::vector<Effect> effects;         ///< by bit
    std::vector<ProgramEntry> programs;  ///< by name
    DeviceLimits limits;

    /// Applies `-D NAME[=VALUE]`, which replaces a define of that name. Throws Fatal.
    void define(std::string_view option);
};

/// Both throw Fatal at the first fault, with its line.
Project load_project(const fs::path& file);
Project parse_project(std::string_view text, const fs::path& file);

}  // namespace shv::tool
