#pragma once

#include <charconv>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

namespace shv::tool {

template <class Part>
void append_one(std::string& text, const Part& part) {
    if constexpr (std::is_arithmetic_v<Part> && !std::is_same_v<Part, char>) {
        text += std::to_string(part);
    } else {
        text += part;
    }
}

template <class... Parts>
void append(std::string& text, const Parts&... parts) {
    (append_one(text, parts), ...);
}

template <class... Parts>
std::string concat(const Parts&... parts) {
    std::string text;
    append(text, parts...);
    return text;
}

template <class Range>
std::string join(const Range& parts, std::string_view separator) {
    std::string text;
    bool first = true;
    for (const auto& part : parts) {
        append(text, first ? std::string_view() : separator, part);
        first = false;
    }
    return text;
}

constexpr bool is_digit(char c) { return c >= '0' && c <= '9'; }
constexpr bool is_word_start(char c) { return (c >= 'a' && c <= 'z') || (c >= 'A' && c <= 'Z') || c == '_'; }
constexpr bool is_word_part(char c) { return is_word_start(c) || is_digit(c); }
constexpr bool contains(std::string_view text, std::string_view part) { return text.find(part) != std::string::npos; }

/// Nothing unless the whole text is a decimal number that fits.
template <class T>
std::optional<T> parse_number(std::string_view text) {
    T number{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), number);
    return error == std::errc() && end == text.data() + text.size() ? std::optional(number) : std::nullopt;
}

bool is_identifier(std::string_view text);
std::string_view trim(std::string_view text);
std::vector<std::string_view> split(std::string_view text, char separator);

/// Whether a word is one of those in a list with spaces between them.
bool is_among(std::string_view word, std::string_view words);

std::string lowered(std::string_view text);
void replace_all(std::string& text, std::string_view from, std::string_view to);

/// 1234567 as "1,234,567".
std::string with_commas(std::uint64_t number);

/// All sixteen digits, without a prefix.
std::string hexadecimal(std::uint64_t number);

/// "1 program", "2 programs".
std::string counted(std::uint64_t number, std::string_view noun);

/// The known name that `typed` is a likely misspelling of, or an empty view.
std::string_view closest(std::string_view typed, const std::vector<std::string_view>& known,
                         std::size_t most_edits = 2);

/// "; did you mean 'x'?", or nothing when no known name is close.
std::string suggestion(std::string_view typed, const std::vector<std::string_view>& known);

}  // namespace shv::tool
