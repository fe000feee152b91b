#include "back/emit/depfile.hpp"
#include "back/export/folder.hpp"
#include "base/support/heap.hpp"
#include "commands/cli/building.hpp"
#include "commands/cli/terminal.hpp"

namespace shv::tool {
namespace {

bool fails(const Diagnostics& diagnostics, const BuildCommand& command) {
    return command.warnings_are_errors ? !diagnostics.empty() : has_errors(diagnostics);
}

}  // namespace

BuildRequest request_of(const BuildCommand& command) {
    return {command.project, command.defines, command.include_dirs};
}

ExitStatus conclude(Diagnostics diagnostics, const BuildCommand& command) {
    for (Diagnostic& diagnostic : diagnostics) {
        if (command.warnings_are_errors) diagnostic.severity = Severity::error;
    }
    print_diagnostics(diagnostics, command.format);
    return has_errors(diagnostics) ? faulty_input : done;
}

void Builder::write_outputs(const Pack& pack) {
    const pack::Reader& reader = pack.reader();
    const fs::path folder = command_.output;
    Snapshot& inputs = workspace_.inputs();
    Outputs outputs = make_outputs(pack, workspace_.workers(), folder);
    if (command_.copy_pack) outputs.push_back(pack_file(pack, *command_.copy_pack));
    Outputs obsolete;

    std::vector<Selection> selections;
    ExportPlan plan;
    std::optional<ExportFolder> glsl;
    if (command_.glsl) {
        selections = select_variants(reader, main_editions(reader), command_.masks, inputs, limits::glsl_files);
        plan = plan_export(reader, selections, {}, workspace_.workers());
        glsl.emplace(folder / glsl_folder_name(plan.project), plan);
        for (const auto& job : plan.jobs) {
            for (const PlannedFile& file : job)
                outputs.push_back(glsl->stage_file(file.name, source_text(reader, file.source, {})));
        }
        outputs.push_back(glsl->index());
        obsolete = glsl->obsolete();
    }
    OutputFile record = workspace_.record(pack, folder);
    (record.bytes.empty() ? obsolete : outputs).push_back(std::move(record));

    std::optional<Depfile> depfile;
    if (const DepfileChoice& choice = command_.depfile; choice.file) {
        depfile.emplace(*choice.file, choice.target.value_or(outputs[0].path.string()), inputs);
        if (!choice.target && outputs[0].path.is_relative()) depfile->add_relative_names();
        for (const OutputFile& output : outputs) depfile->add_output(output.path);
        outputs.push_back(depfile->file());
    }
    outputs_.clear();
    for (const OutputFile& output : outputs) outputs_.push_back(output.path);

    Publisher(folder, inputs).publish(outputs, obsolete);
    if (depfile) depfile->finish(outputs[0].path);
}

ExitStatus Builder::run() {
    const Stopwatch stopwatch;
    Diagnostics diagnostics;
    const Build* build = nullptr;
    try {
        ProgressBar bar("compile", command_.quiet);
        BuildOptions options;
        options.exhaustive = command_.exhaustive;
        options.max_compiles = command_.max_compiles;
        options.progress = [&](std::size_t planned, std::size_t finished) { bar.add(planned, finished); };
        BuildRequest request = request_of(command_);
        request.folder = command_.output;
        build = &workspace_.build(request, options);
        diagnostics = build->diagnostics();
        if (!fails(diagnostics, command_)) write_outputs(build->pack());
    } catch (const Fatal& fatal) {
        diagnostics.push_back(fatal.diagnostic);
    }
    const ExitStatus status = conclude(std::move(diagnostics), command_);
    if (status != done || command_.quiet) return status;
    const Project& project = workspace_.project();
    print(command_.format == ErrorFormat::json ? stderr : standard_output(),
          concat(project.name, ": ", counted(project.programs.size(), "program"), ", ",
                 counted(build->variants(), "variant"), ", ", counted(build->compiles(), "compile"), ", ",
                 stopwatch.elapsed(), '\n'));
    return status;
}

ExitStatus run_build(const BuildCommand& command) {
    prepare_heap();
    // Taking a build apart costs several percent of making it, and the process is about to end.
    static auto* const builder = new Builder(command);
    return builder->run();
}

}  // namespace shv::tool
