#include "base/support/text.hpp"

#include <algorithm>
#include <cctype>

namespace shv::tool {
namespace {

bool same_letter(char a, char b) {
    return std::tolower(static_cast<unsigned char>(a)) == std::tolower(static_cast<unsigned char>(b));
}

/// Whether so many edits turn one text into the other. Swapping two neighbours is one edit, and case is free.
bool within_edits(std::string_view a, std::string_view b, std::size_t edits) {
    while (!a.empty() && !b.empty() && same_letter(a[0], b[0])) {
        a.remove_prefix(1);
        b.remove_prefix(1);
    }
    if (a.empty() || b.empty()) return a.size() + b.size() <= edits;
    if (edits-- == 0) return false;
    const bool swapped = a.size() > 1 && b.size() > 1 && same_letter(a[0], b[1]) && same_letter(a[1], b[0]);
    return within_edits(a.substr(1), b.substr(1), edits) || within_edits(a.substr(1), b, edits) ||
           within_edits(a, b.substr(1), edits) || (swapped && within_edits(a.substr(2), b.substr(2), edits));
}

}  // namespace

bool is_identifier(std::string_view text) {
    return !text.empty() && is_word_start(text[0]) && std::ranges::all_of(text, is_word_part);
}

bool is_among(std::string_view word, std::string_view words) {
    for (std::size_t at = words.find(word); !word.empty() && at != std::string_view::npos;
         at = words.find(word, at + 1)) {
        const std::size_t end = at + word.size();
        if ((at == 0 || words[at - 1] == ' ') && (end == words.size() || words[end] == ' ')) return true;
    }
    return false;
}

std::string lowered(std::string_view text) {
    std::string result(text);
    for (char& c : result) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
    return result;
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

void replace_all(std::string& text, std::string_view from, std::string_view to) {
    std::string result;
    std::string_view rest = text;
    for (auto at = rest.find(from); at != std::string_view::npos; at = rest.find(from)) {
        append(result, rest.substr(0, at), to);
        rest.remove_prefix(at + from.size());
    }
    text = result.append(rest);
}

std::string with_commas(std::uint64_t number) {
    std::string text = std::to_string(number);
    for (std::size_t at = text.size(); at > 3; at -= 3) text.insert(at - 3, 1, ',');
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
    for (std::size_t edits = 0; edits <= std::min(typed.size() / 3, most_edits); ++edits) {
        const auto found =
            std::ranges::find_if(known, [&](std::string_view name) { return within_edits(typed, name, edits); });
        if (found != known.end()) return *found;
    }
    return {};
}

std::string suggestion(std::string_view typed, const std::vector<std::string_view>& known) {
    const std::string_view name = closest(typed, known);
    return name.empty() ? std::string() : concat("; did you mean '", name, "'?");
}

}  // namespace shv::tool
