#include "glsl/version.hpp"

#include <array>

#include "base/condition/arithmetic.hpp"

namespace shv::tool {

std::optional<Version> parse_version(std::string_view text) {
    std::vector<std::string_view> words = split(text, ' ');
    std::erase(words, "");
    constexpr std::array desktop{110, 120, 130, 140, 150, 330, 400, 410, 420, 430, 440, 450, 460};
    if (words.empty() || words.size() > 2) return {};
    const std::int64_t number = integer_literal(words[0]).value_or(0);
    const std::string_view profile = words.size() == 2 ? words[1] : "";
    const bool es =
        number == 100 ? profile.empty() : (number == 300 || number == 310 || number == 320) && profile == "es";
    const bool known_profile = profile.empty() || (number >= 150 && (profile == "core" || profile == "compatibility"));
    if (!es && (std::ranges::find(desktop, number) == desktop.end() || !known_profile)) return {};
    return Version{static_cast<int>(number), es, profile == "compatibility", true};
}

Version version_of(std::string_view text) {
    constexpr std::string_view directive = "#version ";
    if (!text.starts_with(directive)) return {};
    return parse_version(text.substr(directive.size(), text.find('\n') - directive.size())).value_or(Version());
}

}  // namespace shv::tool
