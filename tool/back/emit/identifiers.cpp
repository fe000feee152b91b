#include "back/emit/identifiers.hpp"

#include <map>

#include "base/support/text.hpp"

namespace shv::tool {
namespace {

std::set<std::string_view> set_of(std::string_view words) {
    const std::vector<std::string_view> list = split(words, ' ');
    return {list.begin(), list.end()};
}

/// Names that a generated header cannot declare: the macros that no program can do without, and its own namespaces.
bool is_reserved(std::string_view name) {
    static const auto words = set_of("NULL EOF errno assert linux unix stdin stdout stderr shv std");
    return is_keyword(name) || words.contains(name);
}

/// The C and POSIX libraries' functions and types that could pass for a project's name.
bool is_in_c_library(std::string_view name) {
    static const auto words = set_of(
        "FILE abort abs accept access acct acos alarm alloca asin atan basename bind brk calloc cbrt ceil chdir clock "
        "clone close connect cos cosh crypt ctime daemon daylight div drem dup environ erf exit exp exp2 fabs finite "
        "floor fmod fork free gamma getc gets hypot index isnan j0 j1 jn kill labs link listen lockf log log10 log2 "
        "logb "
        "main malloc modf nan nice open pause pipe poll pow profil putc puts qsort raise rand random read remainder "
        "remove rename revoke rewind rindex rint round select send shutdown signal significand sin sinh sleep socket "
        "sqrt stat swab sync syscall system tan tanh tee time times timespec timeval timezone tm trunc truncate uint "
        "ulong unlink ushort wait write y0 y1 yn");
    return words.contains(name);
}

}  // namespace

bool is_keyword(std::string_view name) {
    static const auto words = set_of(
        "alignas alignof and and_eq asm auto bitand bitor bool break case catch char char8_t char16_t char32_t class "
        "compl concept const consteval constexpr constinit const_cast continue co_await co_return co_yield decltype "
        "default defined delete do double dynamic_cast else enum explicit export extern false float for friend goto if "
        "inline int long mutable namespace new noexcept not not_eq nullptr operator or or_eq private protected public "
        "register reinterpret_cast requires restrict return short signed sizeof static static_assert static_cast "
        "struct switch template this thread_local throw true try typedef typeid typename typeof union unsigned using "
        "virtual void volatile wchar_t while xor xor_eq");
    return words.contains(name);
}

std::string global_name(std::string_view wanted) {
    std::string name = Identifiers().add(wanted);
    return is_in_c_library(name) ? name + '_' : name;
}

std::string Identifiers::free_name(std::string_view wanted) const {
    std::string name;
    for (const char c : wanted) {
        if (c != ']') name += is_word_part(c) ? c : '_';
    }
    if (name.empty() || is_digit(name[0])) name.insert(name.begin(), '_');
    while (is_reserved(name) || taken_.contains(name)) name += '_';
    return name;
}

std::string Identifiers::add(std::string_view wanted) {
    std::string name = free_name(wanted);
    taken_.insert(name);
    if (all_ != nullptr) all_->insert(name);
    return name;
}

std::vector<std::string> Identifiers::add_all(std::vector<std::string> names) {
    std::map<std::string, std::vector<std::string*>> claims;
    for (std::string& name : names) claims[free_name(name)].push_back(&name);
    for (const auto& [name, claimants] : claims) *claimants[0] = add(name);
    for (const auto& [name, claimants] : claims) {
        if (claimants.size() == 1) continue;
        for (std::size_t i = 0; i < claimants.size(); ++i) *claimants[i] = add(concat(name, "_clash", i + 1));
    }
    return names;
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
