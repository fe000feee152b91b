#include "support/text.hpp"

#include <algorithm>
#include <cctype>
#include <numeric>

namespace shv::tool {
namespace {

bool same_letter(char a, char b) {
    return std::tolower(static_cast<unsigned char>(a)) == std::tolower(static_cast<unsigned char>(b));
}

/// Edits that turn one text into the other, where swapping two neighbours is one edit and case is free.
std::size_t edit_distance(std::string_view a, std::string_view b) {
    std::vector<std::size_t> older(b.size() + 1);
    std::vector<std::size_t> old(b.size() + 1);
    std::vector<std::size_t> row(b.size() + 1);
    std::iota(old.begin(), old.end(), 0);
    for (std::size_t i = 1; i <= a.size(); ++i) {
        row[0] = i;
        for (std::size_t j = 1; j <= b.size(); ++j) {
            row[j] = std::min({old[j] + 1, row[j - 1] + 1, old[j - 1] + (same_letter(a[i - 1], b[j - 1]) ? 0 : 1)});
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1])) {
                row[j] = std::min(row[j], older[j - 2] + 1);
            }
        }
        older.swap(old);
        old.swap(row);
    }
    return old.back();
}

}  // namespace

bool is_identifier(std::string_view text) {
    return !text.empty() && is_word_start(text[0]) && std::ranges::all_of(text, is_word_part);
}

std::string_view trim(std::string_view text) {
    constexpr std::string_view blanks = " \t\r\n";
    const auto first = text.find_first_not_of(blanks);
    if (first == std::string_view::npos) return {};
    return text.substr(first, text.find_last_not_of(blanks) - first + 1);
}

std::vector<std::string_view> split(std::string_view text, char separator) {
    std::vector<std::string_view> parts;
    for (auto end = text.find(separator); end != std::string_view::npos; end = text.find(separator)) {
        parts.push_back(text.substr(0, end));
        text.remove_prefix(end + 1);
    }
    parts.push_back(text);
    return parts;
}

std::string with_commas(std::uint64_t number) {
    std::string text = std::to_string(number);
    for (std::size_t at = text.size(); at > 3; at -= 3) text.insert(at - 3, ",");
    return text;
}

std::string hexadecimal(std::uint64_t number) {
    std::string text(16, '0');
    for (auto digit = text.rbegin(); number != 0; ++digit, number >>= 4) *digit = "0123456789abcdef"[number & 15];
    return text;
}

std::string counted(std::uint64_t number, std::string_view noun) {
    return concat(with_commas(number), ' ', noun, number == 1 ? "" : "s");
}

std::string_view closest(std::string_view typed, const std::vector<std::string_view>& known, std::size_t most_edits) {
    std::string_view best;
    std::size_t too_far = 1 + std::min(typed.size() / 3, most_edits);
    for (const std::string_view name : known) {
        if (std::max(name.size(), typed.size()) - std::min(name.size(), typed.size()) >= too_far) continue;
        if (const std::size_t distance = edit_distance(typed, name); distance < too_far) {
            too_far = distance;
            best = name;
        }
    }
    return best;
}

std::string suggestion(std::string_view typed, const std::vector<std::string_view>& known) {
    const std::string_view name = closest(typed, known);
    return name.empty() ? std::string() : concat("; did you mean '", name, "'?");
}

}  // namespace shv::tool
