// Typed access to the nodes of a project file. Whatever has the wrong shape is a Fatal with its line.
#pragma once

#include "project/settings.hpp"
#include "project/toml.hpp"

namespace shv::tool {

using Keys = std::vector<std::string_view>;

class TomlFile {
public:
    TomlFile(std::string_view text, fs::path file) : lines_(split(text, '\n')), file_(std::move(file)) {}

    [[nodiscard]] const fs::path& path() const { return file_; }
    [[nodiscard]] Place place(const toml::source_region& region) const;

    template <class Node, class... Parts>
    [[noreturn]] void fail(const Node& node, const Parts&... parts) const {
        throw Fatal(place(node.source()), concat(parts...));
    }

    void check_keys(const toml::table& table, const Keys& known, std::string_view where) const;
    void check_name(const toml::key& key, std::string_view what) const;
    /// TOML puts a key that follows a table header into that table, where it could pass for a macro.
    void reject_top_level_key(const toml::key& key, const toml::node& value) const;

    [[nodiscard]] const toml::table& table(const toml::node& node, std::string_view what) const;
    /// The table under a key; an empty one if there is no such key.
    [[nodiscard]] const toml::table& table_at(const toml::table& keys, std::string_view key) const;
    [[nodiscard]] const std::string& string(const toml::node& node, std::string_view what) const;
    [[nodiscard]] std::int64_t whole(const toml::node& node, std::int64_t least, std::int64_t most,
                                     std::string_view what) const;
    [[nodiscard]] Location location(const toml::node& node, std::string_view what) const;
    /// Nothing for `false`.
    [[nodiscard]] std::optional<std::string> macro_text(const toml::node& node) const;

    /// The elements of a list; a lone value counts as a list of one.
    static std::vector<const toml::node*> elements(const toml::node* node);

private:
    std::vector<std::string_view> lines_;
    fs::path file_;
};

void check_macro_name(std::string_view name, const Place& place);

}  // namespace shv::tool
