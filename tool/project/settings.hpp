// What a project file says about how shaders are built: for the whole project, or for one program.
#pragma once

#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/diagnostics/diagnostic.hpp"
#include "base/support/files.hpp"
#include "glsl/dialect.hpp"

namespace shv::tool {

using pack::Mode;
using pack::Stage;

struct Effect {
    std::string name;
    unsigned bit = 0;
    unsigned width = 1;
    Mode mode = Mode::define;
    std::vector<std::string> macros;
    /// What each index that the bits can hold stands for in masks and rules; nothing for undefined.
    std::vector<std::optional<std::string>> values;
    /// For each index, the text of the macros that it defines. Empty if all macros have the effect's value.
    std::vector<std::map<std::string, std::string, std::less<>>> choices;
    /// A plain on/off effect, as opposed to one with `values` or `choices`.
    bool is_switch = true;
    Place place;

    [[nodiscard]] std::uint64_t mask() const { return (~std::uint64_t{0} >> (64 - width)) << bit; }
    [[nodiscard]] bool has_value(const std::optional<std::string>& value) const {
        return std::ranges::find(values, value) != values.end();
    }
    [[nodiscard]] bool defines(std::string_view macro) const { return std::ranges::count(macros, macro) != 0; }
    [[nodiscard]] std::string value_name(std::size_t index) const { return values[index].value_or("false"); }
    [[nodiscard]] std::optional<std::string> text_of(std::string_view macro, std::size_t index) const;
};

struct Rule {
    std::string text;
    Place place;
};

/// A macro that is defined where an expression over effects holds.
struct Derived {
    std::string name;
    Rule when;
};

/// What is known at build time of a define whose value the game chooses.
struct RuntimeValue {
    std::string type;   ///< as in GLSL
    std::string usual;  ///< the default, as one operand
    std::optional<double> most;
    std::string largest;  ///< `most` as one operand, or else the default

    bool operator==(const RuntimeValue&) const = default;
};

struct Define {
    std::string name;                 ///< with its parameter list, if it has one
    std::optional<std::string> text;  ///< nothing takes back a more general define
    Place place;
    std::optional<RuntimeValue> runtime{};

    [[nodiscard]] std::string_view macro() const { return std::string_view(name).substr(0, name.find('(')); }
};

/// A file or folder: where it is, and what outputs call it, which must not depend on where the checkout is.
struct Location {
    fs::path path;
    fs::path portable;
};

struct Prelude {
    Location location;
    std::optional<std::string> text;  ///< if it stands in the project file itself
    Place place;
};

struct Target {
    std::string name;  ///< as it stands after #version
    Version version;
};

/// What goes ahead of the shaders of one stage and target; where either is empty, of all.
struct Heading {
    std::optional<Stage> stage;
    std::optional<Version> target;
    std::vector<Prelude> preludes;
    std::vector<Define> defines;
};

/// The tables in which an engine gives its own numbers.
enum class Owned : std::uint8_t { attributes, samplers, blocks, outputs };
constexpr std::array<std::string_view, 4> owned_names{"attributes", "samplers", "blocks", "outputs"};
using OwnNumbers = std::map<std::string, std::int64_t, std::less<>>;

using DeviceLimits = std::array<std::optional<std::int64_t>, resource_names.size()>;

struct Settings {
    std::vector<Location> include_dirs;
    std::vector<Effect> effects;  ///< by bit
    /// The project's effects whose name or bits the program has taken. They are always off.
    std::vector<Effect> replaced;
    std::vector<Rule> rules;
    std::vector<Derived> derived;
    std::vector<Heading> headings;  ///< the most general first
    std::vector<Target> targets;
    std::array<OwnNumbers, owned_names.size()> own_numbers;
    std::string dynamic_mask;
    DeviceLimits limits;

    [[nodiscard]] const OwnNumbers& numbers(Owned table) const { return own_numbers[static_cast<std::size_t>(table)]; }
    [[nodiscard]] std::uint64_t bits_in(Mode mode) const;

    /// The headings for a stage and target as one, in which each macro is defined once.
    [[nodiscard]] Heading heading(Stage stage, const Target* target) const;

    /// Lays a program's own settings over these.
    void refine(const Settings& own);

    /// Throws Fatal where two settings contradict each other.
    void check() const;
};

}  // namespace shv::tool
