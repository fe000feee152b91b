#include "build/build.hpp"

#include <limits>
#include <set>
#include <tuple>

#include "build/reports.hpp"

namespace shv::tool {

Build::Build(const Project& project, const BuildOptions& options, Workers& workers)
    : project_(project), workers_(workers) {
    try {
        defines_ = project_macros(project, sources_.names());
    } catch (const Fatal& fatal) {
        diagnostics_.push_back(fatal.diagnostic);
        return;
    }
    const BuildContext context{project, options, sources_, workers, defines_};
    results_.resize(project.programs.size());
    workers.for_each(results_.size(),
                     [&](std::size_t i) { results_[i] = build_program(project.programs[i], context); });

    for (ProgramResult& result : results_) {
        compiles_ += result.compiles;
        for (Diagnostic& diagnostic : result.diagnostics) {
            // Every program runs into a fault in the project's rules.
            const bool repeats = diagnostic.reach.program.empty() && !diagnostics_.empty() &&
                                 same_report(diagnostics_.back(), diagnostic);
            if (!repeats) diagnostics_.push_back(std::move(diagnostic));
        }
    }
    if (std::ranges::all_of(results_, &ProgramResult::read_completely)) {
        for (Diagnostic& warning : check_effect_use(project, programs())) diagnostics_.push_back(std::move(warning));
    }
}

std::vector<const BuiltProgram*> Build::programs() const {
    std::vector<const BuiltProgram*> built;
    built.reserve(results_.size());
    for (const ProgramResult& result : results_) built.push_back(&result.built);
    return built;
}

std::uint64_t Build::variants() const {
    std::uint64_t sum = 0;
    for (const ProgramResult& result : results_) {
        sum += std::min(result.built.variants, std::numeric_limits<std::uint64_t>::max() - sum);
    }
    return sum;
}

std::vector<fs::path> Build::inputs() {
    std::vector<fs::path> files = sources_.files();
    files.insert(files.begin(), fs::absolute(project_.file).lexically_normal());
    return files;
}

Outputs Build::outputs() const { return make_outputs(project_, programs(), workers_); }

}  // namespace shv::tool
