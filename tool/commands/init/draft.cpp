#include "commands/init/draft.hpp"

#include <bit>

#include "base/condition/cond.hpp"
#include "base/support/json.hpp"
#include "commands/init/survey.hpp"

namespace shv::tool {
namespace {

/// By stage: the words that mark it in a file's name, and the macros that select it in a file with several.
constexpr std::array<std::string_view, 6> stage_marks{
    "vert vertex vs vsh vp v", "tesc tcs", "tese tes", "geom geometry gs gsh gp", "frag fragment fs fsh fp f ps pixel",
    "comp compute cs csh"};
constexpr std::array<std::string_view, 2> stage_macros{"VERTEX VERTEX_SHADER COMPILEVS",
                                                       "FRAGMENT FRAGMENT_SHADER COMPILEPS"};

std::string toml_path(const fs::path& path) {
    return Json(path.lexically_normal().generic_string()).dump(-1, ' ', false, Json::error_handler_t::replace);
}

struct Role {
    std::string stem;
    std::optional<Stage> stage;
};

/// Reads `lit.vert`, `lit.vert.glsl`, `lit_vp.glsl` and `lit/vertex.glsl`.
Role role_of(const fs::path& path) {
    const bool is_generic = is_among(lowered(path.extension().string()), ".glsl .shader .txt .essl");
    const std::string name = (is_generic ? path.stem() : path.filename()).string();
    const std::size_t cut = name.find_last_of("._-");
    for (std::uint32_t stage = 0; stage < stage_marks.size(); ++stage) {
        if (is_among(lowered(name.substr(cut + 1)), stage_marks[stage]))
            return {cut == std::string::npos ? "" : name.substr(0, cut), static_cast<Stage>(stage)};
    }
    return {path.stem().string(), {}};
}

struct Program {
    std::map<Stage, const SurveyedFile*> stages;
    std::map<Stage, std::string_view> selectors;  // the macro that picks the stage out of a shared file
    const SurveyedFile* source = nullptr;
    std::vector<std::string_view> macros;
};

class Drafter {
public:
    Drafter(const std::vector<fs::path>& files, std::vector<fs::path> folders) : survey_(std::move(folders)) {
        std::vector<const SurveyedFile*> surveyed;
        surveyed.reserve(files.size());
        for (const fs::path& path : files) surveyed.push_back(&survey_.read(path));
        for (const SurveyedFile* file : surveyed) {
            if (!survey_.is_included(*file)) place(*file);
        }
        if (programs_.empty())
            throw Fatal({},
                        "none of the files is a shader stage; name them like lit.vert and lit.frag, or give them "
                        "'#shader vertex' sections");
        share_lone_vertex_stage();
    }

    Draft write() && {
        std::vector<std::string_view> all;
        for (auto& [key, program] : programs_) {
            collect_macros(program);
            std::ranges::copy_if(program.macros, std::back_inserter(all),
                                 [&](std::string_view m) { return std::ranges::count(all, m) == 0; });
        }
        unsigned bits = 0;
        for (const std::string_view macro : all) bits += width_of(macro);
        std::string& text = draft_.text;
        append(text, "name = \"", project_name(), "\"  # names the outputs and the C++ namespace\n");
        std::vector<std::string> folders;
        for (const fs::path& folder : survey_.include_dirs()) folders.push_back(toml_path(folder));
        if (!folders.empty()) append(text, "include_dirs = [", join(folders, ", "), "]\n");
        text +=
            "\n# Combinations that break a rule are not variants. When some fail, `shadervariants build` suggests a "
            "rule.\n"
            "rules = []\n\n# What the engine puts ahead of every shader, if anything:\n# prelude = \"#version 330 "
            "core\"\n\n"
            "[defines]  # the same in every variant, such as MAX_LIGHTS = 8\n";
        for (const auto& [name, number] : survey_.enumerators())
            append(text, name, " = ", number, "  # a made-up number: put in the engine's own\n");
        text +=
            "\n# The macros that the shaders test and never define, each with its bit of the mask. Move any that is\n"
            "# not a switch to [defines].\n[effects]\n";
        if (bits <= mask_bits) write_effects(all);
        if (bits > mask_bits) text += "# They need more than 64 bits, so each program has its own.\n";
        std::set<std::string> names;
        for (const auto& [key, program] : programs_) {
            std::string name =
                key.second.empty() ? fs::absolute(key.first / "x").parent_path().filename().string() : key.second;
            if (std::ranges::count(programs_, key.second, [](const auto& other) { return other.first.second; }) > 1 &&
                !key.second.empty())
                name = concat(key.first.filename().string(), '_', name);
            std::ranges::replace_if(
                name, [](char c) { return !is_word_part(c); }, '_');
            while (name.empty() || !names.insert(name).second) name += '_';
            write_program(name, program, bits > mask_bits);
        }
        draft_.programs = programs_.size();
        draft_.effects = all.size();
        return std::move(draft_);
    }

private:
    void warn(const fs::path& file, std::string message) {
        draft_.warnings.push_back(warning_at(whole_file(file.string()), std::move(message)));
    }

    void place(const SurveyedFile& file) {
        const Role role = role_of(file.path);
        Program found;
        if (file.has_sections) {
            found.source = &file;
        } else if (role.stage) {
            found.stages[*role.stage] = &file;
        } else {
            for (const std::string_view macro : survey_.open_macros(file)) {
                if (is_among(macro, stage_macros[0])) found.selectors[Stage::vertex] = macro;
                if (is_among(macro, stage_macros[1])) found.selectors[Stage::fragment] = macro;
            }
            if (found.selectors.empty())
                return warn(file.path,
                            "its name does not say which stage it is, and nothing includes it, so it is left out");
            found.stages = {{Stage::vertex, &file}, {Stage::fragment, &file}};
        }
        const bool stands_alone = !role.stage || role.stage == Stage::compute || file.has_sections;
        std::pair key(file.path.parent_path(), role.stem);
        const auto is_taken = [&](const Program& other) {
            return stands_alone || other.source != nullptr || other.stages.contains(Stage::compute) ||
                   other.stages.contains(*role.stage);
        };
        while (programs_.contains(key) && is_taken(programs_[key])) key.second += '_';
        Program& program = programs_[key];
        program.stages.merge(found.stages);
        program.selectors = std::move(found.selectors);
        program.source = found.source;
    }

    /// Post-processing often has one vertex shader for many fragment shaders.
    void share_lone_vertex_stage() {
        const auto has_only = [](Stage stage) {
            return [stage](const auto& entry) {
                return entry.second.stages.size() == 1 && entry.second.stages.contains(stage);
            };
        };
        if (std::ranges::count_if(programs_, has_only(Stage::vertex)) != 1 ||
            std::ranges::none_of(programs_, has_only(Stage::fragment)))
            return;
        const auto lone = programs_.extract(std::ranges::find_if(programs_, has_only(Stage::vertex)));
        for (auto& entry : programs_) {
            if (has_only(Stage::fragment)(entry)) entry.second.stages.insert(*lone.mapped().stages.begin());
        }
    }

    void collect_macros(Program& program) const {
        std::vector<const SurveyedFile*> files;
        if (program.source != nullptr) files.push_back(program.source);
        for (const auto& stage : program.stages) files.push_back(stage.second);
        for (const SurveyedFile* file : files) {
            for (const std::string_view macro : survey_.open_macros(*file)) {
                const bool selects =
                    std::ranges::any_of(program.selectors, [&](const auto& entry) { return entry.second == macro; });
                if (!selects && std::ranges::count(program.macros, macro) == 0) program.macros.push_back(macro);
            }
        }
    }

    [[nodiscard]] unsigned width_of(std::string_view macro) const {
        return static_cast<unsigned>(std::bit_width(std::max<std::size_t>(survey_.values_of(macro).size(), 2) - 1));
    }

    void write_effects(const std::vector<std::string_view>& macros) {
        unsigned bit = 0;
        for (const std::string_view macro : macros) {
            if (bit + width_of(macro) > mask_bits) {
                append(draft_.text, "# ", macro, " is always off: no bit is left for it\n");
                warn("shadervariants.toml", concat("no bit is left for ", macro));
                continue;
            }
            const std::set<std::int64_t> values = survey_.values_of(macro);
            append(draft_.text, macro, " = ",
                   values.empty() ? std::to_string(bit)
                                  : concat("{ bit = ", bit, ", values = [", join(values, ", "),
                                           "] }  # guessed from its comparisons"),
                   '\n');
            bit += width_of(macro);
        }
    }

    void write_program(const std::string& name, const Program& program, bool has_own_effects) {
        append(draft_.text, "\n[programs.", name, "]\n");
        if (program.source != nullptr) append(draft_.text, "source = ", toml_path(program.source->path), '\n');
        for (const auto& [stage, file] : program.stages) {
            const auto selector = program.selectors.find(stage);
            append(draft_.text, pack::name_of(stage), " = ",
                   selector == program.selectors.end()
                       ? toml_path(file->path)
                       : concat("{ file = ", toml_path(file->path), ", defines = { ", selector->second, " = 1 } }"),
                   '\n');
        }
        if (!has_own_effects) return;
        append(draft_.text, "[programs.", name, ".effects]\n");
        write_effects(program.macros);
    }

    static std::string project_name() {
        std::string name = fs::current_path().filename().string();
        std::ranges::replace_if(
            name, [](char c) { return !is_word_part(c); }, '_');
        // A game is likely to call its library `shaders`, which would hide a namespace of that name.
        return name.empty() || name == "shaders" ? "game" : name;
    }

    Survey survey_;
    std::map<std::pair<fs::path, std::string>, Program> programs_;  // by folder and stem
    Draft draft_;
};

}  // namespace

Draft draft_project(const std::vector<std::string>& paths) try {
    std::set<fs::path> files;
    std::set<fs::path> folders{"."};
    for (const std::string& given : paths) {
        const fs::path path = fs::absolute(given).lexically_normal().lexically_proximate(fs::current_path());
        const bool is_folder = fs::is_directory(path);
        if (!is_folder) files.insert(path);
        const fs::path top = is_folder ? path : path.has_parent_path() ? path.parent_path() : ".";
        if (!fs::is_directory(top) || (!folders.insert(top).second && !is_folder && top != ".")) continue;
        for (fs::recursive_directory_iterator entry(top, fs::directory_options::skip_permission_denied), end;
             entry != end; ++entry) {
            const bool is_hidden = entry->path().filename().string().starts_with('.');
            if (is_hidden || (!is_folder && entry.depth() >= 1)) entry.disable_recursion_pending();
            if (is_hidden) continue;
            if (entry->is_directory()) folders.insert(entry->path().lexically_normal());
            const std::string ending = lowered(entry->path().extension().string());
            const bool is_shader =
                is_among(ending, ".glsl .shader .essl") ||
                (ending.size() > 2 && ending != ".cs" && ending != ".txt" && role_of(entry->path()).stage);
            if (is_folder && entry->is_regular_file() && is_shader) files.insert(entry->path().lexically_normal());
        }
    }
    return Drafter({files.begin(), files.end()}, {folders.begin(), folders.end()}).write();
} catch (const fs::filesystem_error& error) {
    throw Fatal(whole_file(error.path1().string()), "cannot read this: " + error.code().message());
}

}  // namespace shv::tool
