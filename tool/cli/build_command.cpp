#include "cli/building.hpp"
#include "cli/terminal.hpp"
#include "emit/publish.hpp"
#include "export/plan.hpp"
#include "support/heap.hpp"

namespace shv::tool {
namespace {

void write_outputs(const BuildCommand& command, const Project& project, Build& build, Workers& workers) {
    const Pack pack = build.pack();
    const pack::Reader& reader = pack.reader();
    Outputs outputs = build.outputs(pack);
    std::vector<fs::path> inputs = build.inputs();
    const fs::path glsl_folder = project.name + "_glsl";
    std::vector<Selection> selections;
    ExportPlan glsl;
    if (command.glsl) {
        selections = select_variants(reader, main_editions(reader), command.masks, limits::glsl_files);
        glsl = plan_export(reader, selections, {}, workers);
        for (const auto& job : glsl.jobs) {
            for (const PlannedFile& file : job)
                outputs.push_back({glsl_folder / file.name, source_text(reader, file.source, {}), {}});
        }
        outputs.push_back({glsl_folder / glsl.index.path, glsl.index.bytes, glsl.index.mark});
        if (command.masks) inputs.push_back(fs::absolute(*command.masks));
    }
    if (command.depfile) {
        const fs::path target = command.depfile_target.value_or((fs::path(command.output) / outputs[0].path).string());
        outputs.push_back({fs::absolute(*command.depfile), depfile(target, inputs), {}});
    }
    publish(command.output, outputs);
    if (command.glsl) remove_stale(command.output / glsl_folder, glsl);
}

bool fails(const Diagnostics& diagnostics, const BuildCommand& command) {
    return command.warnings_are_errors ? !diagnostics.empty() : has_errors(diagnostics);
}

}  // namespace

fs::path project_file(const BuildCommand& command) {
    std::error_code missing;
    return fs::is_directory(command.project, missing) ? fs::path(command.project) / BuildCommand().project
                                                      : fs::path(command.project);
}

Project load(const BuildCommand& command) {
    const fs::path file = project_file(command);
    if (std::error_code missing; file.filename() == BuildCommand().project && !fs::exists(file, missing))
        throw Fatal(whole_file(file.string()),
                    "cannot read this file: there is none; `shadervariants init SHADER...` writes one");
    Project project = load_project(file);
    for (const std::string& define : command.defines) project.define(define);
    for (const std::string& folder : command.include_dirs) project.include(folder);
    return project;
}

ExitStatus conclude(Diagnostics diagnostics, const BuildCommand& command) {
    for (Diagnostic& diagnostic : diagnostics) {
        if (command.warnings_are_errors) diagnostic.severity = Severity::error;
    }
    print_diagnostics(diagnostics, command.format);
    return has_errors(diagnostics) ? faulty_input : done;
}

BuildRun::BuildRun(const BuildCommand& command, Workers& workers) {
    const Stopwatch stopwatch;
    Diagnostics diagnostics;
    try {
        project = load(command);
        ProgressBar bar("compile", command.quiet);
        BuildOptions options;
        options.exhaustive = command.exhaustive;
        options.max_compiles = command.max_compiles;
        options.progress = [&](std::size_t planned, std::size_t finished) { bar.add(planned, finished); };
        diagnostics = build.emplace(*project, options, workers, command.output).diagnostics();
        if (!fails(diagnostics, command)) write_outputs(command, *project, *build, workers);
    } catch (const Fatal& fatal) {
        diagnostics.push_back(fatal.diagnostic);
    } catch (const fs::filesystem_error& error) {  // a file went away while it was being read
        diagnostics.push_back(error_at(whole_file(error.path1().string()), error.code().message()));
    }
    status = conclude(std::move(diagnostics), command);
    if (status != done || command.quiet) return;
    print(command.format == ErrorFormat::json ? stderr : standard_output(),
          concat(project->name, ": ", counted(project->programs.size(), "program"), ", ",
                 counted(build->variants(), "variant"), ", ", counted(build->compiles(), "compile"), ", ",
                 stopwatch.elapsed(), '\n'));
}

ExitStatus run_build(const BuildCommand& command) {
    prepare_heap();
    // Taking a build apart costs several percent of making it, and the process is about to end.
    static auto* const workers = new Workers(command.jobs);
    static const auto* const run = new BuildRun(command, *workers);
    return run->status;
}

}  // namespace shv::tool
