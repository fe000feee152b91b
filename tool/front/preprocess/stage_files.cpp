#include "front/preprocess/stage_files.hpp"

#include <algorithm>

#include "base/support/embedded.hpp"

namespace shv::tool {
namespace {

void add_sections(const SourceEntry& entry, const SourceFile& file, std::vector<StageFile>& stages) {
    const std::span<const Lexeme> all = file.lexed().lexemes;
    std::vector<std::size_t> marks;
    for (std::size_t at = 0; at + 2 < all.size(); ++at) {
        if (all[at].name->kind == TokenKind::line_start && all[at + 1].name->is("#") &&
            all[at + 2].name->is("shader")) {
            marks.push_back(at);
        }
    }
    if (marks.empty())
        throw Fatal(entry.place, "this file has no sections; start each stage with a line like '#shader vertex'");
    marks.push_back(all.size());

    for (std::size_t i = 0; i + 1 < marks.size(); ++i) {
        const auto section = all.subspan(marks[i], marks[i + 1] - marks[i]);
        const Place place = file.place(entry.location.path.string(), section[1].offset, 1);
        const bool one_word =
            section.size() == 4 || (section.size() > 4 && section[4].name->kind == TokenKind::line_start);
        const auto stage = one_word ? pack::stage_named(section[3].name->text) : std::nullopt;
        if (!stage) throw Fatal(place, concat("expected one of ", join(pack::stage_names, ", "), " after #shader"));
        if (std::ranges::find(stages, *stage, &StageFile::stage) != stages.end()) {
            throw Fatal(place, concat("the program already has a ", pack::name_of(*stage), " stage"));
        }
        stages.push_back({*stage, {&file, entry.location}, {all.first(marks[0]), section.subspan(4)}});
    }
}

void check_pipeline(const ProgramEntry& program, const std::vector<StageFile>& stages) {
    const auto has = [&](Stage stage) { return std::ranges::find(stages, stage, &StageFile::stage) != stages.end(); };
    const auto fail = [&](std::string_view why) { return Fatal(program.place, concat("program ", program.name, why)); };
    if (has(Stage::compute) && stages.size() > 1) throw fail(" has a compute stage, which must be its only one");
    if (has(Stage::tess_control) && !has(Stage::tess_evaluation)) throw fail(" needs a tess_evaluation stage");
    if ((has(Stage::geometry) || has(Stage::tess_evaluation)) && !has(Stage::vertex))
        throw fail(" needs a vertex stage");
}

const SourceFile* open_named(const Location& location, const Place& named_at, Inputs& files) {
    const SourceFile* file = files.open(location.path);
    if (file == nullptr) throw Fatal(named_at, concat("cannot find the file '", location.path.string(), "'"));
    return file;
}

}  // namespace

Origins::Inclusion open_prelude(const Prelude& prelude, Inputs& files) {
    return {prelude.text ? files.sources.adopt(*prelude.text) : open_named(prelude.location, prelude.place, files),
            prelude.location};
}

std::vector<StageFile> open_stages(const ProgramEntry& program, Inputs& files) {
    std::vector<StageFile> stages;
    for (const SourceEntry& entry : program.sources) {
        const SourceFile* file = open_named(entry.location, entry.place, files);
        if (entry.stage) {
            stages.push_back({*entry.stage, {file, entry.location}, {file->lexed().lexemes}});
        } else {
            add_sections(entry, *file, stages);
        }
    }
    std::ranges::sort(stages, {}, &StageFile::stage);
    check_pipeline(program, stages);
    return stages;
}

std::optional<Origins::Inclusion> find_include(const fs::path& written, bool quoted, const Location& includer,
                                               std::span<const Location> include_dirs, Inputs& files) {
    const auto look_in = [&](const fs::path& folder, const fs::path& portable) -> std::optional<Origins::Inclusion> {
        // The dot keeps an absolute path from passing for one that moves with the project's folder.
        fs::path path = written.is_absolute() ? written.root_path() / "." / written.relative_path() : folder / written;
        const SourceFile* file = files.open(path);
        if (file == nullptr) return {};
        return {{file, {std::move(path), written.is_absolute() ? written.filename() : portable / written}}};
    };
    const auto beside = [&] { return look_in(includer.path.parent_path(), includer.portable.parent_path()); };
    if (auto found = quoted ? beside() : std::nullopt) return found;
    for (const Location& folder : include_dirs) {
        if (auto found = look_in(folder.path, folder.portable)) return found;
    }
    if (auto found = quoted ? std::nullopt : beside()) return found;
    const std::string name = written.generic_string();
    const std::string_view built_in = name.starts_with("shv/") ? embedded_text(name) : "";
    if (built_in.empty()) return {};
    return {{files.sources.adopt(built_in), {concat('<', name, '>'), concat('<', name, '>')}}};
}

std::string not_found(std::string_view written) {
    if (!written.starts_with("shv/")) return concat("cannot find '", written, "' beside this file or in include_dirs");
    std::vector<std::string_view> names;
    for (const EmbeddedFile& file : embedded_files()) {
        if (file.name.starts_with("shv/")) names.push_back(file.name);
    }
    return concat("the library has no '", written, "'; it has ", join(names, ", "));
}

}  // namespace shv::tool
