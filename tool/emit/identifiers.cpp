#include "emit/identifiers.hpp"

#include <array>

#include "support/text.hpp"

namespace shv::tool {
namespace {

/// Keywords, and names that common system headers take as macros.
bool is_reserved(std::string_view name) {
    static const std::vector<std::string_view> words = split(
        "alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class "
        "compl concept const consteval constexpr constinit const_cast continue co_await co_return co_yield decltype "
        "default delete do double dynamic_cast else enum explicit export extern false float for friend goto if inline "
        "int long mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public "
        "register "
        "reinterpret_cast requires restrict return short signed sizeof static static_assert static_cast struct switch "
        "template this thread_local throw true try typedef typeid typename typeof union unsigned using virtual void "
        "volatile wchar_t while xor xor_eq NULL EOF errno assert linux unix stdin stdout stderr shv std",
        ' ');
    static const std::set<std::string_view> sorted(words.begin(), words.end());
    return sorted.contains(name);
}

}  // namespace

std::string Identifiers::add(std::string_view wanted) {
    std::string name;
    for (const char c : wanted) {
        if (c != ']') name += is_word_part(c) ? c : '_';
    }
    if (name.empty() || is_digit(name[0])) name.insert(name.begin(), '_');
    while (is_reserved(name) || !taken_.insert(name).second) name += '_';
    return name;
}

std::string c_string(std::string_view bytes) {
    std::string text(4 * bytes.size() + 2, '"');
    char* out = text.data() + 1;
    for (std::size_t i = 0; i < bytes.size(); ++i) {
        const auto c = static_cast<unsigned char>(bytes[i]);
        if (c >= ' ' && c <= '~' && c != '"' && c != '\\' && c != '?') {
            *out++ = bytes[i];
            continue;
        }
        const bool digit_follows = i + 1 < bytes.size() && is_digit(bytes[i + 1]);
        *out++ = '\\';
        if (c >= 64 || digit_follows) *out++ = static_cast<char>('0' + (c >> 6));
        if (c >= 8 || digit_follows) *out++ = static_cast<char>('0' + (c >> 3 & 7));
        *out++ = static_cast<char>('0' + (c & 7));
    }
    text.resize(static_cast<std::size_t>(out - text.data()) + 1);
    return text;
}

}  // namespace shv::tool
