#include "commands/cli/building.hpp"
#include "commands/cli/terminal.hpp"
#include "commands/lint/lint.hpp"

namespace shv::tool {

ExitStatus run_lint(const BuildCommand& command) {
    Workspace workspace(command.jobs);
    std::mutex mutex;
    Diagnostics findings;
    BuildOptions options;
    options.max_compiles = command.max_compiles;
    options.inspect = [&](const BuiltProgram& program) {
        Diagnostics found = lint_program(program);
        const std::lock_guard lock(mutex);
        std::ranges::move(found, std::back_inserter(findings));
    };
    Diagnostics diagnostics = workspace.build(request_of(command), options).diagnostics();
    std::erase_if(diagnostics, [](const Diagnostic& d) { return d.severity != Severity::error; });

    // Programs, stages and targets share files.
    const auto place = [](const Diagnostic& d) { return std::tie(d.place.file, d.place.line, d.place.column); };
    std::ranges::sort(findings, {}, [&](const Diagnostic& d) { return std::tuple_cat(place(d), std::tie(d.message)); });
    findings.erase(std::unique(findings.begin(), findings.end(),
                               [&](const auto& a, const auto& b) { return place(a) == place(b); }),
                   findings.end());
    const std::string summary = concat(workspace.project().name, ": ", counted(findings.size(), "finding"), '\n');
    const bool is_whole = diagnostics.empty();
    std::ranges::move(findings, std::back_inserter(diagnostics));
    const ExitStatus status = conclude(std::move(diagnostics), command);
    if (is_whole && !command.quiet) print(command.format == ErrorFormat::json ? stderr : standard_output(), summary);
    return status;
}

}  // namespace shv::tool
