#include "preprocess/version.hpp"

#include <array>

#include "condition/arithmetic.hpp"

namespace shv::tool {

std::optional<Version> parse_version(std::span<const Lexeme> words) {
    constexpr std::array desktop{110, 120, 130, 140, 150, 330, 400, 410, 420, 430, 440, 450, 460};
    if (words.empty() || words.size() > 2) return {};
    const std::int64_t number = integer_literal(words[0].name->text).value_or(0);
    const std::string_view profile = words.size() == 2 ? words[1].name->text : "";
    const bool es =
        number == 100 ? profile.empty() : (number == 300 || number == 310 || number == 320) && profile == "es";
    const bool known_profile = profile.empty() || (number >= 150 && (profile == "core" || profile == "compatibility"));
    if (!es && (std::ranges::find(desktop, number) == desktop.end() || !known_profile)) return {};
    return Version{static_cast<int>(number), es, profile == "compatibility", true};
}

}  // namespace shv::tool
