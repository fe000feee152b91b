#include "driver/rebuild.hpp"

#include "base/support/embedded.hpp"
#include "base/support/json.hpp"
#include "check/compiler/compiler.hpp"
#include "project/settings_digest.hpp"

namespace shv::tool {

// NOLINTBEGIN: the library's macros
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Place, file, line, column, width, source_line, skipped)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Note, place, message)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Reach, program, when, example, variants, total, complete, target, rule)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(Diagnostic, severity, place, message, notes, reach, is_said_once)
// NOLINTEND

namespace {

constexpr std::size_t fewest_programs = 8;

fs::path file_name(const Project& project) { return concat('.', project.name, ".shvcache"); }

/// The file's first line, which ties the rest to this tool and to a pack.
std::string seal(const Pack& pack, std::string_view rest) {
    return hexadecimal(mix(hash_text(source_hash()), hash_text(compiler_version()), *pack.reader().header().checksum,
                           hash_text(rest))) +
           '\n';
}

/// Writes and checks the record of one program. It is a line of JSON: a key for the settings and options, each path
/// that was tried with what it led to, the effects that were read, and the warnings.
class Recorder {
public:
    Recorder(const ProgramEntry& entry, const BuildContext& context)
        : context_(context), paths_(context.project), settings_(digest_settings(context.project, entry)) {}

    /// Of a program that has passed. Empty if it cannot be kept.
    std::string record(const ProgramResult& result) {
        nlohmann::json inputs = nlohmann::json::array();
        for (const auto& [path, file] : result.inputs) inputs.push_back({paths_.relative(path), note(path, file)});
        Diagnostics warnings = result.diagnostics;
        std::vector<std::string> names;
        for (std::size_t i = 0; i < files_.size() && !warnings.empty(); ++i)
            names.push_back(files_[i].lexically_normal().string());
        if (!for_each_place(warnings, [&](Place& place) { return make_relative(place, names); })) return {};
        try {
            return nlohmann::json{key(), std::move(inputs), *result.effects_read, warnings}.dump();
        } catch (const nlohmann::json::type_error&) {  // a path or a line that is not UTF-8
            return {};
        }
    }

    /// The result without its editions, if building would give the same again.
    std::optional<ProgramResult> restore(std::string_view line) try {
        const nlohmann::json record = nlohmann::json::parse(line);
        if (record[0].get<Hash>() != key()) return {};
        Inputs files{context_.sources};
        for (const nlohmann::json& input : record[1]) {
            const std::string path = paths_.restored(input[0].get<std::string>());
            if (note(path, files.open(path)) != input[1].get<Hash>()) return {};
        }
        ProgramResult result;
        result.inputs = std::move(files.tried);
        result.effects_read = record[2].get<std::set<std::string>>();
        result.diagnostics = record[3].get<Diagnostics>();
        for_each_place(result.diagnostics, [&](Place& place) { return restore(place); });
        return result;
    } catch (const Fatal&) {
        return {};  // building it reports the unreadable file
    }

private:
    [[nodiscard]] Hash key() const {
        return mix(settings_.hash, context_.options.exhaustive, context_.options.budget());
    }

    /// The state of the next input. Which paths lead to the same file is part of it, because of `#pragma once`.
    Hash note(const std::string& path, const SourceFile* file) {
        if (file == nullptr) return 0;
        files_.emplace_back(path);
        return mix(file->hash(), numbers_.try_emplace(file, numbers_.size()).first->second);
    }

    template <class Visit>
    static bool for_each_place(Diagnostics& diagnostics, Visit visit) {
        return std::ranges::all_of(diagnostics, [&](Diagnostic& diagnostic) {
            return visit(diagnostic.place) && std::ranges::all_of(diagnostic.notes, visit, &Note::place);
        });
    }

    // A setting can move to another line, and the project to another folder. So a kept place names the n-th setting
    // as "@n" or the n-th file as "#n", and anything else, such as the built-in library, as "=name".
    bool make_relative(Place& place, const std::vector<std::string>& names) const {
        const auto setting = std::ranges::find_if(settings_.places, [&](const Place& other) {
            return other.line == place.line && other.column == place.column && other.file == place.file;
        });
        const auto file = std::ranges::find(names, place.file);
        if (setting != settings_.places.end()) {
            place = whole_file(concat('@', setting - settings_.places.begin()));
        } else if (file != names.end()) {
            place.file = concat('#', file - names.begin());
        } else if (place.file != context_.project.file.string()) {
            place.file.insert(0, 1, '=');
        } else {
            return false;
        }
        return true;
    }

    bool restore(Place& place) const {
        const char kind = place.file[0];
        place.file.erase(0, 1);
        const std::size_t number = parse_number<std::size_t>(place.file).value_or(0);
        if (kind == '#') place.file = files_.at(number).lexically_normal().string();
        if (kind == '@') place = settings_.places.at(number);
        return true;
    }

    const BuildContext& context_;
    ProjectPaths paths_;
    SettingsDigest settings_;
    std::vector<fs::path> files_ = settings_.inline_files;
    std::map<const SourceFile*, std::size_t> numbers_;
};

}  // namespace

void KeptPrograms::load(const Project& project, const fs::path& folder) try {
    if (project.programs.size() < fewest_programs) return;
    const std::string text = read_file(folder / file_name(project), ~std::uint32_t{0});
    const Pack pack = Pack::load((folder / (project.name + ".shvpack")).string());
    const std::string_view rest = std::string_view(text).substr(text.find('\n') + 1);
    if (!text.starts_with(seal(pack, rest))) return;
    const std::vector<std::string_view> records = split(rest, '\n');
    const pack::Reader& reader = pack.reader();
    std::size_t line = 0;
    for (const pack::Program program : reader.all<pack::Program>()) {
        Kept kept{std::string(records.at(line++)), {}};
        for (const pack::Edition edition : reader[program.editions]) kept.editions.push_back({pack, edition});
        programs_.try_emplace(std::string(reader[program.name]), std::move(kept));
    }
} catch (const Fatal&) {
    return;  // there is nothing to take over
}

ProgramResult KeptPrograms::build(const ProgramEntry& entry, const BuildContext& context) {
    std::optional<Recorder> recorder;
    try {
        recorder.emplace(entry, context);
    } catch (const Fatal&) {
        return build_program(entry, context);  // which reports the faulty settings
    }
    std::unique_lock lock(mutex_);
    Kept& kept = programs_[entry.name];
    lock.unlock();
    // A caller that inspects the programs needs them built.
    if (!kept.record.empty() && !context.options.inspect) {
        if (std::optional<ProgramResult> result = Recorder(*recorder).restore(kept.record)) {
            result->editions = kept.editions;
            return std::move(*result);
        }
    }
    ProgramResult result = build_program(entry, context);
    // After an error the last good one stays, for when the edit is undone.
    if (!has_errors(result.diagnostics)) kept = {recorder->record(result), result.editions};
    return result;
}

void KeptPrograms::retain(const Project& project) {
    std::erase_if(programs_, [&](const auto& kept) {
        return !std::ranges::binary_search(project.programs, kept.first, {}, &ProgramEntry::name);
    });
}

OutputFile KeptPrograms::file(const Project& project, const Pack& pack, const fs::path& folder) const {
    OutputFile output{folder / file_name(project), {}, [](std::string_view old) {
                          return is_hexadecimal_hash(old.substr(0, old.find('\n')));
                      }};
    if (project.programs.size() < fewest_programs) return output;
    std::string records;
    for (const ProgramEntry& entry : project.programs) append(records, programs_.at(entry.name).record, '\n');
    output.bytes = seal(pack, records) + records;
    return output;
}

}  // namespace shv::tool
