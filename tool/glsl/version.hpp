#pragma once

#include <compare>
#include <optional>

#include "base/support/text.hpp"

namespace shv::tool {

struct Version {
    int number = 110;
    bool es = false;
    bool compatibility = false;
    bool stated = false;  ///< false when the shader has no `#version`

    auto operator<=>(const Version&) const = default;
    [[nodiscard]] bool at_least(int desktop, int embedded) const { return number >= (es ? embedded : desktop); }
    /// It has `attribute`, `varying` and `texture2D` instead of `in`, `out` and `texture`.
    [[nodiscard]] bool is_legacy() const { return !at_least(130, 300); }
    [[nodiscard]] std::string name() const { return concat(number, es && number > 100 ? " es" : ""); }
};

/// Reads what follows `#version`; nothing if there is no such version.
std::optional<Version> parse_version(std::string_view text);

/// Of a variant's text, in which `#version` can only be the first line.
Version version_of(std::string_view text);

inline std::string not_a_version(std::string_view text) {
    return concat("'", text, "' is not a GLSL version; examples are 120, 330 core, 100 and 300 es");
}

}  // namespace shv::tool
