#include "back/export/folder.hpp"

#include <unordered_set>

#include "base/support/json.hpp"

namespace shv::tool {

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
    for (const std::string_view piece : split(text, '"')) {
        if (is_stage_file_name(piece)) names.emplace(piece);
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
    const std::string start = shard_.index != 0 ? bytes.substr(0, 4) : "";
    return {path_ / name, std::move(bytes),
            [=](std::string_view old) { return is_listed || (!start.empty() && old.starts_with(start)); }};
}

OutputFile ExportFolder::reflection_file(const std::string& stage_name, std::string bytes) const {
    return {path_ / (stage_name + ".json"), std::move(bytes),
            [](std::string_view old) { return contains(old, "\"entryPoints\"") || contains(old, "\"gl_names\""); }};
}

Outputs ExportFolder::journal() const {
    std::set<std::string> names = journaled_;
    for (std::size_t job = shard_.index; job < plan_.jobs.size(); job += shard_.count) {
        for (const PlannedFile& file : plan_.jobs[job]) {
            if (std::error_code missing; !indexed_.contains(file.name) && !fs::exists(path_ / file.name, missing))
                names.insert(file.name);
        }
    }
    if (names.empty()) return {};
    return {list_file(journal_path_,
                      to_text({{"generator", "shadervariants"}, {"project", plan_.project}, {"files", names}}))};
}

Outputs ExportFolder::obsolete() const {
    std::unordered_set<std::string_view> current;
    for (const auto& job : plan_.jobs) {
        for (const PlannedFile& file : job) current.insert(file.name);
    }
    std::set<std::string> old = journaled_;
    if (shard_.index == 0) old.insert(indexed_.begin(), indexed_.end());
    Outputs files;
    for (const std::string& name : old) {
        if (!current.contains(name)) files.insert(files.end(), {stage_file(name, {}), reflection_file(name, {})});
    }
    files.push_back(list_file(journal_path_, {}));
    return files;
}

}  // namespace shv::tool
