#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "emit/manifest.hpp"

namespace shv::tool {
namespace {

ExitStatus fail(ExitStatus status, std::string message) {
    print_diagnostics({error_at({}, std::move(message))});
    return status;
}

/// Calls `action(reader, program, mask)` if the choice names a variant.
template <class Action>
ExitStatus with_variant(const VariantChoice& choice, const Action& action) try {
    const std::string bytes = read_file(choice.pack, ~std::uint32_t{0});
    pack::Reader reader;
    if (const std::string error = reader.open(std::as_bytes(std::span(bytes))); !error.empty())
        throw Fatal(whole_file(choice.pack), error);

    const std::optional<std::uint32_t> index = reader.find_program(choice.program);
    if (!index) {
        std::vector<std::string_view> names;
        for (const pack::Program program : reader.all<pack::Program>()) names.push_back(reader[program.name]);
        return fail(wrong_usage, concat("the pack has no program '", choice.program, "'; it has ", join(names, ", ")));
    }
    const pack::Program program = reader.all<pack::Program>()[*index];
    std::uint64_t mask = 0;
    if (std::string error = reader.parse_mask(choice.mask, mask); !error.empty())
        return fail(wrong_usage, std::move(error));
    if (std::string error = reader.check_mask(program, mask); !error.empty())
        return fail(faulty_input, std::move(error));
    return action(reader, program, mask);
} catch (const Fatal& fatal) {
    print_diagnostics({fatal.diagnostic});
    return faulty_input;
}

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

ExitStatus run_expand(const ExpandCommand& command) {
    return with_variant(command.variant,
                        [&](const pack::Reader& reader, const pack::Program& program, std::uint64_t mask) {
                            std::vector<std::string_view> names;
                            for (const pack::StageText stage : reader[program.stages]) {
                                names.push_back(pack::name_of(stage.stage));
                                if (names.back() != command.stage) continue;
                                const std::string text = reader.text(stage, mask);
                                print(stdout, command.origins ? with_origins(text, reader.origins(stage, mask)) : text);
                                return done;
                            }
                            return fail(wrong_usage, concat("program ", command.variant.program, " has no ",
                                                            command.stage, " stage; it has ", join(names, ", ")));
                        });
}

ExitStatus run_reflect(const VariantChoice& choice) {
    return with_variant(choice, [](const pack::Reader& reader, const pack::Program& program, std::uint64_t mask) {
        print(stdout, variant_json(reader, program, mask));
        return done;
    });
}

}  // namespace shv::tool
