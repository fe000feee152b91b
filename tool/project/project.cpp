#include "project/project.hpp"

#include "project/read_effect.hpp"
#include "project/read_runtime_value.hpp"

namespace shv::tool {
namespace {

Keys with_stages(Keys keys) {
    keys.insert(keys.end(), pack::stage_names.begin(), pack::stage_names.end());
    return keys;
}

Keys with_settings(Keys keys) {
    keys.insert(keys.end(), {"include_dirs", "rules", "defines", "prelude", "effects", "derived", "targets",
                             "dynamic_mask", "limits"});
    keys.insert(keys.end(), owned_names.begin(), owned_names.end());
    return with_stages(std::move(keys));
}

class Loader : TomlFile {
public:
    using TomlFile::TomlFile;

    Project load(std::string_view text) try {
        const toml::table root = toml::parse(text);
        check_keys(root, with_settings({"name", "programs"}), "in the project");
        Project project;
        project.file = path();
        static_cast<Settings&>(project) = settings(root, false);
        project.check();
        for (const auto& [key, value] : table_at(root, "programs")) project.programs.push_back(program(key, value));

        const Place top = whole_file(path().string());
        const toml::node* name = root.get("name");
        if (name == nullptr) throw Fatal(top, "the project needs a name: put name = \"game\" on its first line");
        project.name = string(*name, "'name'");
        if (project.name.empty() ||
            !std::ranges::all_of(project.name, [](char c) { return is_word_part(c) || c == '-'; })) {
            fail(*name, "the name is used for files and a C++ namespace: use letters, digits, '_' and '-'");
        }
        if (project.programs.empty()) throw Fatal(top, "the project has no programs: add a [programs.NAME] table");
        return project;
    } catch (const toml::parse_error& error) {
        throw Fatal(place(error.source()), std::string(error.description()));
    }

private:
    [[nodiscard]] ProgramEntry program(const toml::key& key, const toml::node& node) const {
        if (key.str().empty()) fail(key, "a program needs a name");
        const toml::table& keys = table(node, "a program");
        check_keys(keys, with_settings({"source"}), concat("in program ", key.str()));
        ProgramEntry entry{std::string(key.str()), {}, settings(keys, true), place(key.source())};
        Keys names = with_stages({});
        names.emplace_back("source");
        for (const std::string_view name : names) {
            const toml::node* file = keys.get(name);
            if (file != nullptr && file->is_table() && name != "source") {
                if (!file->as_table()->contains("file") && !keys.contains("source"))
                    fail(*file, "this stage needs a 'file'");
                file = file->as_table()->get("file");
            }
            if (file != nullptr)
                entry.sources.push_back(
                    {pack::stage_named(name), location(*file, "a shader's path"), place(file->source())});
        }
        if (entry.sources.empty()) fail(key, "program ", key.str(), " names no shader files");
        return entry;
    }

    [[nodiscard]] Settings settings(const toml::table& keys, bool of_program) const {
        Settings result;
        for (const auto& [key, value] : table_at(keys, "effects"))
            result.effects.push_back(read_effect(*this, key, value));
        std::ranges::sort(result.effects, {}, &Effect::bit);
        for (const toml::node* rule : elements(keys.get("rules")))
            result.rules.push_back({string(*rule, "a rule"), place(rule->source())});
        for (const auto& [key, value] : table_at(keys, "derived")) {
            reject_top_level_key(key, value);
            check_macro_name(key.str(), place(key.source()));
            result.derived.push_back(
                {std::string(key.str()), {string(value, "a derived effect"), place(value.source())}});
        }
        for (const toml::node* folder : elements(keys.get("include_dirs")))
            result.include_dirs.push_back(location(*folder, "an include folder"));
        if (const toml::node* mask = keys.get("dynamic_mask")) {
            result.dynamic_mask = string(*mask, "'dynamic_mask'");
            if (!std::ranges::all_of(result.dynamic_mask,
                                     [](char c) {
                                         return is_word_part(c) || contains(".[]", {&c, 1});
                                     }) ||
                !is_word_start(result.dynamic_mask[0])) {
                fail(*mask, "'dynamic_mask' must name an integer that the shaders declare, such as \"frame.effects\"");
            }
        }
        read_headings(keys, {}, of_program, result);
        read_targets(keys.get("targets"), result);
        read_numbers(keys, result);
        return result;
    }

    void read_numbers(const toml::table& keys, Settings& settings) const {
        for (std::size_t i = 0; i < owned_names.size(); ++i) {
            for (const auto& [key, value] : table_at(keys, owned_names[i])) {
                reject_top_level_key(key, value);
                check_name(key, "a variable or block");
                settings.own_numbers[i][std::string(key.str())] = whole(value, 0, 1023, "this");
            }
        }
        const toml::table& limits = table_at(keys, "limits");
        check_keys(limits, {resource_names.begin(), resource_names.end()}, "in [limits]");
        for (std::size_t i = 0; i < resource_names.size(); ++i) {
            const toml::node* limit = limits.get(resource_names[i]);
            if (limit == nullptr) continue;
            settings.limits[i] = limit->value_exact<std::int64_t>();
            if (settings.limits[i].value_or(-1) < 0) fail(*limit, "a limit must be a whole number, 0 or more");
        }
    }

    /// A list of versions, or a table with a heading for each.
    void read_targets(const toml::node* targets, Settings& settings) const {
        const auto add = [&](const auto& at, std::string_view name) {
            const std::optional<Version> version = parse_version(name);
            if (!version) fail(at, not_a_version(name));
            if (std::ranges::count(settings.targets, *version, &Target::version) != 0)
                fail(at, "this target is listed twice");
            settings.targets.push_back({std::string(trim(name)), *version});
            return *version;
        };
        if (targets == nullptr || !targets->is_table()) {
            for (const toml::node* target : elements(targets))
                add(*target, target->is_integer() ? *macro_text(*target) : string(*target, "a target"));
            return;
        }
        std::map<toml::source_position, std::pair<const toml::key*, const toml::node*>> in_file_order;
        for (const auto& [key, value] : *targets->as_table()) in_file_order[key.source().begin] = {&key, &value};
        for (const auto& [position, entry] : in_file_order) {
            const toml::table& keys = table(*entry.second, "a target");
            check_keys(keys, with_stages({"prelude", "defines"}), concat("in target ", entry.first->str()));
            read_headings(keys, add(*entry.first, entry.first->str()), false, settings);
        }
    }

    void read_headings(const toml::table& keys, std::optional<Version> target, bool names_files,
                       Settings& settings) const {
        settings.headings.push_back(heading(keys, {}, target));
        for (const std::string_view stage : pack::stage_names) {
            const toml::node* node = keys.get(stage);
            if (node == nullptr || (names_files && !node->is_table())) continue;
            if (!node->is_table()) fail(*node, "a shader's path belongs in a [programs.NAME] table");
            check_keys(*node->as_table(), names_files ? Keys{"file", "prelude", "defines"} : Keys{"prelude", "defines"},
                       concat("in stage ", stage));
            settings.headings.push_back(heading(*node->as_table(), pack::stage_named(stage), target));
        }
    }

    [[nodiscard]] Heading heading(const toml::table& keys, std::optional<Stage> stage,
                                  std::optional<Version> target) const {
        Heading result{stage, target, {}, {}};
        for (const toml::node* prelude : elements(keys.get("prelude"))) {
            const std::string& text = string(*prelude, "a prelude");
            // No path has these, and no GLSL does without.
            const bool is_code = text.empty() || text.find_first_of("#;{\n") != std::string::npos;
            const Place at = place(prelude->source());
            const std::string label = concat("<prelude at ", path().filename().string(), ':', at.line, '>');
            result.preludes.push_back(is_code ? Prelude{{path().parent_path() / label, "<prelude>"}, text, at}
                                              : Prelude{location(*prelude, "a prelude"), {}, at});
        }
        for (const auto& [key, value] : table_at(keys, "defines")) result.defines.push_back(define(key, value));
        return result;
    }

    [[nodiscard]] Define define(const toml::key& key, const toml::node& value) const {
        reject_top_level_key(key, value);
        Define result{std::string(key.str()), {}, place(key.source())};
        check_macro_name(value.is_table() ? result.name : result.macro(), result.place);
        const toml::table* keys = value.as_table();
        if (keys == nullptr) {
            result.text = macro_text(value);
            return result;
        }
        result.runtime = read_runtime_value(*this, result.name, *keys);
        result.text = result.runtime->usual;
        return result;
    }
};

}  // namespace

void Project::define(std::string_view option) {
    const std::size_t equals = option.find('=');
    const std::string_view text = equals == std::string_view::npos ? "1" : option.substr(equals + 1);
    const Define& added = command_line.defines.emplace_back(
        Define{std::string(option.substr(0, equals)), std::string(text), whole_file(concat("-D ", option))});
    check_macro_name(added.macro(), added.place);
}

void Project::include(const std::string& folder) { include_dirs.push_back({folder, {}}); }

Settings Project::settings_of(const ProgramEntry& program) const {
    Settings all = static_cast<const Settings&>(*this);
    all.refine(program.own);
    all.headings.push_back(command_line);
    all.check();
    return all;
}

Project parse_project(std::string_view text, const fs::path& file) { return Loader(text, file).load(text); }

Project load_project(const fs::path& file) { return parse_project(read_text(file), file); }

}  // namespace shv::tool
