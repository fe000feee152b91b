#pragma once

#include <compare>
#include <optional>
#include <span>

#include "source/lexer.hpp"
#include "support/text.hpp"

namespace shv::tool {

struct Version {
    int number = 110;
    bool es = false;
    bool compatibility = false;
    bool stated = false;  ///< false when the shader has no `#version`

    auto operator<=>(const Version&) const = default;
    [[nodiscard]] bool at_least(int desktop, int embedded) const { return number >= (es ? embedded : desktop); }
    [[nodiscard]] std::string name() const { return concat(number, es && number > 100 ? " es" : ""); }
};

/// Reads what follows `#version`; nothing if there is no such version.
std::optional<Version> parse_version(std::span<const Lexeme> words);

}  // namespace shv::tool
