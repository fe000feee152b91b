#include "build/build.hpp"
#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "emit/glsl_files.hpp"
#include "emit/publish.hpp"
#include "support/heap.hpp"

namespace shv::tool {
namespace {

/// Taking a build apart costs several percent of making it, and the process is about to end.
template <class T, class... Arguments>
T& until_exit(Arguments&&... arguments) {
    static T* kept = nullptr;
    kept = new T(std::forward<Arguments>(arguments)...);
    return *kept;
}

Project load(const BuildCommand& command) {
    fs::path file = command.project;
    if (std::error_code missing; fs::is_directory(file, missing)) file /= BuildCommand().project;
    Project project = load_project(file);
    for (const std::string& define : command.defines) project.define(define);
    for (const std::string& folder : command.include_dirs) project.include_dirs.push_back({folder, {}});
    return project;
}

void write_outputs(const BuildCommand& command, Build& build) {
    Outputs outputs = build.outputs();
    std::vector<fs::path> inputs = build.inputs();
    fs::path glsl;
    if (command.glsl) {
        pack::Reader reader;
        static_cast<void>(reader.open(std::as_bytes(std::span(outputs[0].bytes))));  // it has just been written
        Outputs files = glsl_files(reader, command.masks);
        glsl = glsl_folder(reader);
        outputs.insert(outputs.end(), std::make_move_iterator(files.begin()), std::make_move_iterator(files.end()));
        if (command.masks) inputs.push_back(fs::absolute(*command.masks));
    }
    if (command.depfile) {
        const fs::path target = command.depfile_target.value_or((fs::path(command.output) / outputs[0].path).string());
        outputs.push_back({fs::absolute(*command.depfile), depfile(target, inputs), {}});
    }
    publish(command.output, outputs, glsl);
}

}  // namespace

ExitStatus run_build(const BuildCommand& command) {
    const auto start = std::chrono::steady_clock::now();
    prepare_heap();
    Diagnostics diagnostics;
    std::string summary;
    try {
        const Project& project = until_exit<Project>(load(command));
        Workers& workers = until_exit<Workers>(command.jobs);
        ProgressBar bar;
        BuildOptions options;
        options.exhaustive = command.exhaustive;
        options.max_compiles = command.max_compiles;
        if (!command.quiet)
            options.progress = [&](std::size_t planned, std::size_t finished) { bar.add(planned, finished); };
        Build& build = until_exit<Build>(project, options, workers);

        diagnostics = build.diagnostics();
        for (Diagnostic& diagnostic : diagnostics) {
            if (command.warnings_are_errors) diagnostic.severity = Severity::error;
        }
        if (!has_errors(diagnostics)) {
            write_outputs(command, build);
            const auto elapsed =
                std::chrono::duration_cast<std::chrono::milliseconds>(std::chrono::steady_clock::now() - start);
            summary = concat(project.name, ": ", counted(project.programs.size(), "program"), ", ",
                             counted(build.variants(), "variant"), ", ", counted(build.compiles(), "compile"), ", ",
                             elapsed.count(), " ms\n");
        }
    } catch (const Fatal& fatal) {
        diagnostics.push_back(fatal.diagnostic);
    }
    print_diagnostics(diagnostics, command.format);
    if (!command.quiet) print(command.format == ErrorFormat::json ? stderr : stdout, summary);
    return has_errors(diagnostics) ? faulty_input : done;
}

}  // namespace shv::tool
