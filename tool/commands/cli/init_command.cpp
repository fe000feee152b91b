#include "back/emit/publish.hpp"
#include "commands/cli/commands.hpp"
#include "commands/cli/terminal.hpp"
#include "commands/init/draft.hpp"

namespace shv::tool {

ExitStatus run_init(const std::vector<std::string>& shaders) {
    const std::string file = BuildCommand().project;
    if (std::error_code missing; fs::exists(fs::symlink_status(file, missing)))
        throw Fatal(whole_file(file), "this file is already there, and is left as it is");
    const Draft draft = draft_project(shaders);
    Publisher(".", Snapshot()).publish({{file, draft.text, [](std::string_view) { return false; }}});
    print_diagnostics(draft.warnings);
    print(standard_output(),
          concat("wrote ", file, ": ", counted(draft.programs, "program"), ", ", counted(draft.effects, "effect"),
                 "; next, run: shadervariants build -o build/shaders\n"));
    return done;
}

}  // namespace shv::tool
