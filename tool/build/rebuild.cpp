#include "build/rebuild.hpp"

#include "compiler/compiler.hpp"
#include "support/embedded.hpp"
#include "support/json.hpp"

namespace shv::tool {

// NOLINTBEGIN: the library's macros
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Place, file, line, column, width, source_line, skipped)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Note, place, message)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Reach, program, when, example, variants, total, complete, target, rule)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Diagnostic, severity, place, message, notes, reach, is_said_once)
// NOLINTEND

namespace {

constexpr std::size_t fewest_programs = 8;

fs::path record_name(const Project& project) { return concat('.', project.name, ".shvcache"); }

/// The record's first line, which ties the rest to a key and a pack.
std::string seal(Hash key, const Pack& pack, std::string_view rest) {
    return hexadecimal(mix(key, *pack.reader().header().checksum, hash_text(rest))) + '\n';
}

/// Paths are kept from the project's folder on, so that the record does not depend on where that is.
class Paths {
public:
    explicit Paths(const Project& project) : folder_((project.file.parent_path() / "").string()) {}

    [[nodiscard]] std::string kept(const std::string& path) const {
        return !path.empty() && path.starts_with(folder_) ? '+' + path.substr(folder_.size()) : '=' + path;
    }
    [[nodiscard]] std::string restored(const std::string& kept) const {
        return (kept.starts_with('+') ? folder_ : "") + kept.substr(1);
    }

    template <class Convert>
    [[nodiscard]] Diagnostics converted(Diagnostics diagnostics, Convert convert) const {
        for (Diagnostic& diagnostic : diagnostics) {
            diagnostic.place.file = (this->*convert)(diagnostic.place.file);
            for (Note& note : diagnostic.notes) note.place.file = (this->*convert)(note.place.file);
        }
        return diagnostics;
    }

private:
    std::string folder_;
};

Hash state_of(const SourceFile* file) { return file == nullptr ? 0 : file->hash(); }

}  // namespace

Hash rebuild_key(const Project& project, const BuildOptions& options) {
    return mix(project.hash, hash_text(source_hash()), hash_text(compiler_version()), options.exhaustive,
               options.budget());
}

std::optional<OutputFile> record_build(const Project& project, Hash key, const Pack& pack,
                                       std::span<const ProgramResult> results) {
    if (results.size() < fewest_programs) return {};
    const Paths paths(project);
    std::string lines;
    for (const ProgramResult& result : results) {
        nlohmann::json inputs;
        for (const auto& [path, file] : result.inputs) inputs[paths.kept(path)] = state_of(file);
        const nlohmann::json record{std::move(inputs), join(*result.effects_read, " "),
                                    paths.converted(result.diagnostics, &Paths::kept)};
        try {
            lines += record.dump();
        } catch (const nlohmann::json::type_error&) {  // a path that is not UTF-8; the program is built again
        }
        lines += '\n';
    }
    return OutputFile{record_name(project), seal(key, pack, lines) + lines, {}};
}

LastBuild::LastBuild(const Project& project, Hash key, const fs::path& folder) {
    if (project.programs.size() < fewest_programs) return;
    try {
        const std::string text = read_file(folder / record_name(project), ~std::uint32_t{0});
        pack_ = Pack::load((folder / (project.name + ".shvpack")).string());
        const std::string_view lines = std::string_view(text).substr(text.find('\n') + 1);
        if (!text.starts_with(seal(key, *pack_, lines))) return;
        for (const std::string_view line : split(lines, '\n')) records_.emplace_back(line);
    } catch (const Fatal&) {
        records_.clear();
    }
}

std::optional<ProgramResult> LastBuild::unchanged(std::size_t program, const BuildContext& context) const try {
    if (program >= records_.size() || records_[program].empty()) return {};
    const nlohmann::json record = nlohmann::json::parse(records_[program]);
    const Paths paths(context.project);
    Inputs files{context.sources};
    for (const auto& [path, state] : record[0].items()) {
        if (state_of(files.open(paths.restored(path))) != state.get<Hash>()) return {};
    }
    ProgramResult result;
    result.inputs = std::move(files.tried);
    for (const std::string_view effect : split(record[1].get_ref<const std::string&>(), ' ')) {
        if (!effect.empty()) result.effects_read->emplace(effect);
    }
    result.diagnostics = paths.converted(record[2].get<Diagnostics>(), &Paths::restored);
    const pack::Reader& reader = pack_->reader();
    for (const pack::Edition edition :
         reader[reader.all<pack::Program>()[word(static_cast<std::int64_t>(program))].editions])
        result.editions.push_back({*pack_, edition});
    return result;
} catch (const Fatal&) {
    return {};  // building it reports the unreadable file
}

}  // namespace shv::tool
