#include "back/export/folder.hpp"

#include <unordered_set>

#include "base/support/json.hpp"

namespace shv::tool {
namespace {

constexpr std::string_view reflection_ending = ".json";

bool could_be_stage(std::string_view name, std::string_view bytes) {
    return name.ends_with(".spv") ? bytes.starts_with("\x03\x02\x23\x07") : contains(bytes, "#version ");
}

bool could_be_reflection(std::string_view bytes) {
    return contains(bytes, "\"entryPoints\"") || contains(bytes, "\"gl_names\"");
}

}  // namespace

ExportFolder::ExportFolder(fs::path path, const ExportPlan& plan, Shard shard)
    : path_(std::move(path)),
      plan_(plan),
      shard_(shard),
      journal_path_(path_ / concat('.', plan.project, '.', shard.index + 1, ".shvjournal")),
      indexed_(names_in(path_ / "index.json")),
      journaled_(names_in(journal_path_)) {
    // If its index was deleted, the folder of `--glsl` still names the project, and its files vouch for themselves.
    if (std::error_code missing; is_glsl_folder() && !fs::exists(path_ / "index.json", missing)) {
        for (const fs::directory_entry& file : fs::directory_iterator(path_, missing)) {
            if (is_glsl_file(file)) indexed_.insert(file.path().filename().string());
        }
    }
}

bool ExportFolder::is_our_list(std::string_view text) const {
    if (const std::string_view project = generated_field(text, "project"); !project.empty())
        return project == plan_.project;
    // An index of version 0.1 does not name its project. The manifest beside it does, or else the folder of `--glsl`.
    if (generated_field(text, "to").empty()) return false;
    const std::string manifest = try_read_file(path_ / "manifest.json").value_or("");
    const std::string_view project = generated_field(manifest, "name");
    return project.empty() ? is_glsl_folder() : project == plan_.project;
}

std::set<std::string> ExportFolder::names_in(const fs::path& list) const {
    const std::string text = try_read_file(list).value_or("");
    std::set<std::string> names;
    if (!is_our_list(text)) return names;
    // An index names only the stage files, and a journal names all.
    const std::optional<ExportFormat> format = ExportFormat::named(std::string(generated_field(text, "to")));
    for (const std::string_view piece : split(text, '"')) {
        if (!is_stage_file_name(piece.substr(0, piece.find(reflection_ending)))) continue;
        names.emplace(piece);
        if (format && format->has_reflection()) names.insert(concat(piece, reflection_ending));
    }
    return names;
}

OutputFile ExportFolder::list_file(fs::path path, std::string bytes) const {
    return {std::move(path), std::move(bytes), [this](std::string_view old) { return is_our_list(old); }};
}

OutputFile ExportFolder::index() const { return list_file(path_ / "index.json", plan_.index); }

OutputFile ExportFolder::stage_file(const std::string& name, std::string bytes) const {
    const bool is_listed = indexed_.contains(name) || journaled_.contains(name);
    // A shard's own folder has no index. There the file may be what another glslang made of the same text.
    const bool may_be_unlisted = shard_.index != 0 && !bytes.empty();
    return {path_ / name, std::move(bytes), [=, path = path_ / name](std::string_view old) {
                // A listed stage is repaired whatever it holds, but a list cannot vouch for where a link leads.
                if (std::error_code missing;
                    is_listed && !name.ends_with(reflection_ending) && !fs::is_symlink(path, missing))
                    return true;
                return (is_listed || may_be_unlisted) &&
                       (name.ends_with(reflection_ending) ? could_be_reflection(old) : could_be_stage(name, old));
            }};
}

OutputFile ExportFolder::reflection_file(const std::string& stage_name, std::string bytes) const {
    return stage_file(concat(stage_name, reflection_ending), std::move(bytes));
}

std::vector<std::string> ExportFolder::names_of(const PlannedFile& file) const {
    if (!plan_.has_reflection) return {file.name};
    return {file.name, concat(file.name, reflection_ending)};
}

Outputs ExportFolder::journal() const {
    std::set<std::string> names = journaled_;
    for (std::size_t job = shard_.index; job < plan_.jobs.size(); job += shard_.count) {
        for (const PlannedFile& file : plan_.jobs[job]) {
            for (std::string& name : names_of(file)) {
                if (std::error_code missing; !indexed_.contains(name) && !fs::exists(path_ / name, missing))
                    names.insert(std::move(name));
            }
        }
    }
    if (names.empty()) return {};
    return {list_file(journal_path_,
                      to_text({{"generator", "shadervariants"}, {"project", plan_.project}, {"files", names}}))};
}

Outputs ExportFolder::obsolete() const {
    std::unordered_set<std::string> current;
    for (const auto& job : plan_.jobs) {
        for (const PlannedFile& file : job) {
            for (std::string& name : names_of(file)) current.insert(std::move(name));
        }
    }
    std::set<std::string> old = journaled_;
    if (shard_.index == 0) old.insert(indexed_.begin(), indexed_.end());
    Outputs files;
    for (const std::string& name : old) {
        if (!current.contains(name)) files.push_back(stage_file(name, {}));
    }
    files.push_back(list_file(journal_path_, {}));
    return files;
}

}  // namespace shv::tool
