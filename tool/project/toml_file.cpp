#include "project/toml_file.hpp"

#include <charconv>
#include <cmath>

namespace shv::tool {

Place TomlFile::place(const toml::source_region& region) const {
    const auto [line, column] = region.begin;
    std::string_view text = line >= 1 && line <= lines_.size() ? lines_[line - 1] : "";
    if (text.ends_with('\r')) text.remove_suffix(1);
    const unsigned width = region.end.line == line && region.end.column > column ? region.end.column - column : 1;
    return {file_.string(), line, column, width, std::string(text)};
}

void TomlFile::check_keys(const toml::table& table, const Keys& known, std::string_view where) const {
    for (const auto& [key, value] : table) {
        if (std::ranges::find(known, key.str()) != known.end()) continue;
        const std::string hint = suggestion(key.str(), known);
        fail(key, "unknown key '", key.str(), "' ", where, hint.empty() ? "; the keys are " + join(known, ", ") : hint);
    }
}

void TomlFile::check_name(const toml::key& key, std::string_view what) const {
    if (!is_identifier(key.str()))
        fail(key, "'", key.str(), "' cannot name ", what, ": use letters, digits and '_', and no digit first");
}

void TomlFile::reject_top_level_key(const toml::key& key, const toml::node& value) const {
    constexpr std::array keys{"rules", "include_dirs", "targets", "prelude", "dynamic_mask"};
    if (std::ranges::count(keys, key.str()) != 0 && (value.is_string() || value.is_array()))
        fail(key, "'", key.str(), "' must come before the first [table] of the file");
}

const toml::table& TomlFile::table(const toml::node& node, std::string_view what) const {
    if (!node.is_table()) fail(node, what, " must be a table");
    return *node.as_table();
}

const toml::table& TomlFile::table_at(const toml::table& keys, std::string_view key) const {
    static const toml::table nothing;
    return keys.contains(key) ? table(*keys.get(key), concat("'", key, "'")) : nothing;
}

const std::string& TomlFile::string(const toml::node& node, std::string_view what) const {
    if (!node.is_string()) fail(node, what, " must be a string in quotes");
    return node.as_string()->get();
}

std::int64_t TomlFile::whole(const toml::node& node, std::int64_t least, std::int64_t most,
                             std::string_view what) const {
    const std::int64_t number = node.value_exact<std::int64_t>().value_or(least - 1);
    if (number < least || number > most) fail(node, what, " must be a whole number from ", least, " to ", most);
    return number;
}

Location TomlFile::location(const toml::node& node, std::string_view what) const {
    const std::string& text = string(node, what);
    if (std::ranges::any_of(text, [](unsigned char c) { return c < ' '; }))
        fail(node, "this path has a control character; write '/' between folders, since TOML reads '\\' as an escape");
    const fs::path written = written_path(text);
    return {file_.parent_path() / written, written.is_absolute() ? written.filename() : written};
}

std::optional<std::string> TomlFile::macro_text(const toml::node& node) const {
    if (const auto* flag = node.as_boolean()) return flag->get() ? std::optional<std::string>("1") : std::nullopt;
    if (const auto* integer = node.as_integer()) return std::to_string(integer->get());
    if (const auto* text = node.as_string()) return text->get();
    const auto* real = node.as_floating_point();
    if (real == nullptr || !std::isfinite(real->get())) fail(node, "expected a number, a string, true or false");
    std::array<char, 32> digits{};
    const std::string text(digits.data(), std::to_chars(digits.begin(), digits.end(), real->get()).ptr);
    return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
}

std::vector<const toml::node*> TomlFile::elements(const toml::node* node) {
    if (node == nullptr) return {};
    if (!node->is_array()) return {node};
    std::vector<const toml::node*> result;
    for (const toml::node& element : *node->as_array()) result.push_back(&element);
    return result;
}

void check_macro_name(std::string_view name, const Place& place) {
    if (!is_identifier(name) || name == "defined") throw Fatal(place, concat("'", name, "' cannot be a macro's name"));
}

}  // namespace shv::tool
