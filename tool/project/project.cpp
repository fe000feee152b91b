#include "project/project.hpp"

#include <algorithm>
#include <bit>
#include <charconv>
#include <cmath>

#include "project/toml.hpp"
#include "support/text.hpp"

namespace shv::tool {
namespace {

using Keys = std::vector<std::string_view>;

std::string_view macro_name(std::string_view with_parameters) {
    return with_parameters.substr(0, with_parameters.find('('));
}

void check_macro_name(std::string_view name, const Place& place) {
    if (!is_identifier(name) || name == "defined") throw Fatal(place, concat("'", name, "' cannot be a macro's name"));
}

const Effect* effect_defining(const Project& project, std::string_view macro) {
    const auto found = std::ranges::find_if(project.effects, [&](const Effect& effect) {
        return std::ranges::find(effect.macros, macro) != effect.macros.end();
    });
    return found == project.effects.end() ? nullptr : &*found;
}

void add_define(Project& project, Define define) {
    const std::string_view name = macro_name(define.name);
    check_macro_name(name, define.place);
    if (const Effect* effect = effect_defining(project, name)) {
        throw Fatal(define.place, concat("'", name, "' is already defined by effect ", effect->name));
    }
    std::erase_if(project.defines, [&](const Define& old) { return macro_name(old.name) == name; });
    project.defines.push_back(std::move(define));
}

class Loader {
public:
    Loader(std::string_view text, const fs::path& file) : lines_(split(text, '\n')) { project_.file = file; }

    Project load(std::string_view text) && {
        try {
            read(toml::parse(text));
        } catch (const toml::parse_error& error) {
            throw Fatal(place(error.source()), std::string(error.description()));
        }
        return std::move(project_);
    }

private:
    [[nodiscard]] Place place(const toml::source_region& region) const {
        const auto [line, column] = region.begin;
        std::string_view text = line >= 1 && line <= lines_.size() ? lines_[line - 1] : "";
        if (text.ends_with('\r')) text.remove_suffix(1);
        const unsigned width = region.end.line == line && region.end.column > column ? region.end.column - column : 1;
        return {project_.file.string(), line, column, width, std::string(text)};
    }

    template <class Node, class... Parts>
    [[noreturn]] void fail(const Node& node, const Parts&... parts) const {
        throw Fatal(place(node.source()), concat(parts...));
    }

    void check_keys(const toml::table& table, const Keys& known, std::string_view where) const {
        for (const auto& [key, value] : table) {
            if (std::ranges::find(known, key.str()) != known.end()) continue;
            const std::string hint = suggestion(key.str(), known);
            fail(key, "unknown key '", key.str(), "' ", where,
                 hint.empty() ? "; the keys are " + join(known, ", ") : hint);
        }
    }

    [[nodiscard]] const toml::table& table(const toml::node& node, std::string_view what) const {
        if (!node.is_table()) fail(node, what, " must be a table");
        return *node.as_table();
    }

    [[nodiscard]] const std::string& string(const toml::node& node, std::string_view what) const {
        if (!node.is_string()) fail(node, what, " must be a string in quotes");
        return node.as_string()->get();
    }

    /// The elements of a list; a lone value counts as a list of one.
    static std::vector<const toml::node*> elements(const toml::node* node) {
        if (node == nullptr) return {};
        if (!node->is_array()) return {node};
        std::vector<const toml::node*> result;
        for (const toml::node& element : *node->as_array()) result.push_back(&element);
        return result;
    }

    void check_name(const toml::key& key, std::string_view what) const {
        if (!is_identifier(key.str())) {
            fail(key, "'", key.str(), "' cannot name ", what, ": use letters, digits and '_', and no digit first");
        }
    }

    [[nodiscard]] Location location(const toml::node& node, std::string_view what) const {
        const std::string& text = string(node, what);
        if (std::ranges::any_of(text, [](unsigned char c) { return c < ' '; })) {
            fail(node,
                 "this path has a control character; write '/' between folders, since TOML reads '\\' as an escape");
        }
        const fs::path written = written_path(text);
        return {project_.file.parent_path() / written, written.is_absolute() ? written.filename() : written};
    }

    [[nodiscard]] std::optional<std::string> macro_text(const toml::node& node) const {
        if (const auto* flag = node.as_boolean()) return flag->get() ? std::optional<std::string>("1") : std::nullopt;
        if (const auto* integer = node.as_integer()) return std::to_string(integer->get());
        if (const auto* text = node.as_string()) return text->get();
        const auto* real = node.as_floating_point();
        if (real == nullptr || !std::isfinite(real->get())) fail(node, "expected a number, a string, true or false");
        std::array<char, 32> digits{};
        const std::string text(digits.data(), std::to_chars(digits.begin(), digits.end(), real->get()).ptr);
        return text.find_first_of(".e") == std::string::npos ? text + ".0" : text;
    }

    void read(const toml::table& root) {
        check_keys(root, {"name", "include_dirs", "rules", "defines", "effects", "programs", "limits"},
                   "in the project");
        const Place top = whole_file(project_.file.string());
        const toml::node* name = root.get("name");
        if (const toml::node* effects = root.get("effects")) read_effects(table(*effects, "'effects'"));
        if (const toml::node* defines = root.get("defines")) read_defines(table(*defines, "'defines'"));
        if (const toml::node* limits = root.get("limits")) read_limits(table(*limits, "'limits'"));
        if (const toml::node* programs = root.get("programs")) {
            for (const auto& [key, value] : table(*programs, "'programs'")) read_program(key, value);
        }
        for (const toml::node* rule : elements(root.get("rules"))) {
            project_.rules.push_back({string(*rule, "a rule"), place(rule->source())});
        }
        for (const toml::node* folder : elements(root.get("include_dirs"))) {
            project_.include_dirs.push_back(location(*folder, "an include folder"));
        }
        if (name == nullptr) throw Fatal(top, "the project needs a name: put name = \"game\" on its first line");
        project_.name = string(*name, "'name'");
        if (project_.name.empty() ||
            !std::ranges::all_of(project_.name, [](char c) { return is_word_part(c) || c == '-'; })) {
            fail(*name, "the name is used for files and a C++ namespace: use letters, digits, '_' and '-'");
        }
        if (project_.programs.empty()) throw Fatal(top, "the project has no programs: add a [programs.NAME] table");
    }

    /// TOML puts a key that follows a table header into that table, where it would pass for a macro.
    void reject_top_level_key(const toml::key& key, const toml::node& value) const {
        if ((key == "rules" || key == "include_dirs") && !value.is_integer()) {
            fail(key, "'", key.str(), "' must come before the first [table] of the file");
        }
    }

    void read_defines(const toml::table& defines) {
        for (const auto& [key, value] : defines) {
            reject_top_level_key(key, value);
            if (auto text = macro_text(value)) {
                add_define(project_, {std::string(key.str()), std::move(*text), place(key.source())});
            }
        }
    }

    void read_limits(const toml::table& limits) {
        check_keys(limits, {resource_names.begin(), resource_names.end()}, "in [limits]");
        for (std::size_t i = 0; i < resource_names.size(); ++i) {
            const toml::node* limit = limits.get(resource_names[i]);
            if (limit == nullptr) continue;
            project_.limits[i] = limit->value_exact<std::int64_t>();
            if (project_.limits[i].value_or(-1) < 0) fail(*limit, "a limit must be a whole number, 0 or more");
        }
    }

    void read_effects(const toml::table& effects) {
        std::vector<Effect> all;
        for (const auto& [key, value] : effects) all.push_back(read_effect(key, value));
        // In file order, so that a clash is reported at the later of the two lines.
        std::ranges::stable_sort(all, {}, [](const Effect& effect) { return effect.place.line; });
        for (Effect& effect : all) {
            for (const Effect& earlier : project_.effects) {
                if (const std::uint64_t shared = earlier.mask() & effect.mask(); shared != 0) {
                    throw Fatal(effect.place, concat("effects ", earlier.name, " and ", effect.name,
                                                     " overlap: both use bit ", std::countr_zero(shared)));
                }
            }
            for (const std::string& macro : effect.macros) {
                if (const Effect* earlier = effect_defining(project_, macro)) {
                    throw Fatal(effect.place, concat("'", macro, "' is already defined by effect ", earlier->name));
                }
            }
            project_.effects.push_back(std::move(effect));
        }
        std::ranges::sort(project_.effects, {}, &Effect::bit);
    }

    [[nodiscard]] Effect read_effect(const toml::key& key, const toml::node& node) const {
        reject_top_level_key(key, node);
        check_name(key, "an effect");
        Effect effect{std::string(key.str()), 0, 1, {}, {std::nullopt, "1"}, true, place(key.source())};
        const toml::node* bit = &node;
        if (const toml::table* keys = node.as_table()) {
            check_keys(*keys, {"bit", "define", "values"}, concat("in effect ", effect.name));
            bit = keys->get("bit");
            if (bit == nullptr) fail(key, "effect ", effect.name, " needs a 'bit'");
            for (const toml::node* macro : elements(keys->get("define"))) {
                effect.macros.push_back(string(*macro, "'define'"));
                check_macro_name(effect.macros.back(), place(macro->source()));
            }
            if (keys->contains("define") && effect.macros.empty())
                fail(*keys->get("define"), "'define' names no macro");
            if (const toml::node* values = keys->get("values")) read_values(*values, effect);
        }
        if (effect.macros.empty()) effect.macros = {effect.name};
        check_macro_name(effect.name, effect.place);

        const std::int64_t first = bit->value_exact<std::int64_t>().value_or(-1);
        if (first < 0 || first > 63) fail(*bit, "an effect's bit must be a whole number from 0 to 63");
        effect.bit = static_cast<unsigned>(first);
        if (effect.bit + effect.width > 64) {
            fail(*bit, "effect ", effect.name, " needs ", effect.width, " bits, which run past bit 63");
        }
        return effect;
    }

    void read_values(const toml::node& values, Effect& effect) const {
        constexpr std::size_t most = 256;
        effect.values.clear();
        effect.is_switch = false;
        const std::vector<const toml::node*> listed = elements(&values);
        if (listed.size() < 2 || listed.size() > most) fail(values, "'values' must list from 2 to ", most, " values");
        for (const toml::node* value : listed) {
            const std::optional<std::string> text = macro_text(*value);
            if (effect.has_value(text)) fail(*value, "this value is listed twice");
            effect.values.push_back(text);
        }
        effect.width = static_cast<unsigned>(std::bit_width(effect.values.size() - 1));
    }

    void read_program(const toml::key& key, const toml::node& node) {
        if (key.str().empty()) fail(key, "a program needs a name");
        const toml::table& keys = table(node, "a program");
        Keys known(pack::stage_names.begin(), pack::stage_names.end());
        known.emplace_back("source");
        for (const auto& [inner_key, value] : keys) reject_top_level_key(inner_key, value);
        check_keys(keys, known, concat("in program ", key.str()));

        ProgramEntry program{std::string(key.str()), {}, place(key.source())};
        for (const std::string_view name : known) {
            if (const toml::node* file = keys.get(name)) {
                program.sources.push_back(
                    {pack::stage_named(name), location(*file, "a shader's path"), place(file->source())});
            }
        }
        if (program.sources.empty()) fail(key, "program ", key.str(), " names no shader files");
        project_.programs.push_back(std::move(program));
    }

    std::vector<std::string_view> lines_;
    Project project_;
};

}  // namespace

void Project::define(std::string_view option) {
    const std::size_t equals = option.find('=');
    const std::string_view text = equals == std::string_view::npos ? "1" : option.substr(equals + 1);
    add_define(*this, {std::string(option.substr(0, equals)), std::string(text), whole_file(concat("-D ", option))});
}

Project parse_project(std::string_view text, const fs::path& file) { return Loader(text, file).load(text); }

Project load_project(const fs::path& file) { return parse_project(read_text(file), file); }

}  // namespace shv::tool
