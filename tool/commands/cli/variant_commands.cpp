#include "back/emit/manifest.hpp"
#include "back/export/selection.hpp"
#include "commands/cli/chosen_variant.hpp"
#include "commands/cli/terminal.hpp"

namespace shv::tool {
namespace {

/// Adds each line's origin as a comment, which leaves the line numbers as a driver reports them.
std::string with_origins(std::string_view text, const std::vector<pack::SourceLine>& origins) {
    constexpr std::size_t column = 80;
    std::string result;
    const std::vector<std::string_view> lines = split(text.substr(0, text.size() - 1), '\n');
    for (std::size_t i = 0; i < lines.size(); ++i) {
        result += lines[i];
        if (i < origins.size() && !origins[i].file.empty() && !lines[i].empty()) {
            std::string file(origins[i].file);
            std::ranges::replace_if(
                file, [](char c) { return c < ' ' || c > '~'; }, '?');
            append(result, std::string(column - std::min(column - 1, lines[i].size()), ' '), "// ", file, ':',
                   origins[i].line);
        }
        result += '\n';
    }
    return result;
}

}  // namespace

ChosenVariant::ChosenVariant(const VariantChoice& choice) : pack(read_pack(choice.pack, inputs)) {
    const std::optional<std::uint32_t> index = reader.find_program(choice.program);
    if (!index) {
        std::vector<std::string_view> names;
        for (const pack::Program program : reader.all<pack::Program>()) names.push_back(reader[program.name]);
        throw UsageError(concat("the pack has no program '", choice.program, "'; it has ", join(names, ", ")));
    }
    const std::optional<pack::Edition> found = edition_for(reader, *index, choice.target);
    if (!found)
        throw UsageError(
            concat("program ", choice.program, " has no target '", choice.target, "'; ", known_targets(reader)));
    edition = *found;
    if (const std::string error = reader.parse_mask(edition.effects, choice.mask, mask); !error.empty())
        throw UsageError(error);
    if (std::string error = reader.check_mask(edition, mask); !error.empty()) throw Fatal({}, std::move(error));
}

ExitStatus run_expand(const ExpandCommand& command) {
    const ChosenVariant chosen(command.variant);
    std::vector<std::string_view> names;
    for (const pack::StageText stage : chosen.reader[chosen.edition.stages]) {
        if (names.emplace_back(pack::name_of(stage.stage)) != command.stage) continue;
        const std::string text = chosen.reader.text(stage, chosen.mask);
        print(standard_output(),
              command.origins ? with_origins(text, chosen.reader.origins(stage, chosen.mask)) : text);
        return done;
    }
    throw UsageError(
        concat("program ", command.variant.program, " has no ", command.stage, " stage; it has ", join(names, ", ")));
}

ExitStatus run_reflect(const VariantChoice& choice) {
    const ChosenVariant chosen(choice);
    print(standard_output(), variant_json(chosen.reader, chosen.edition, chosen.mask));
    return done;
}

}  // namespace shv::tool
