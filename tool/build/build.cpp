#include "build/build.hpp"

#include <limits>

#include "build/rebuild.hpp"
#include "build/reports.hpp"

namespace shv::tool {

Build::Build(const Project& project, const BuildOptions& options, Workers& workers,
             const std::optional<fs::path>& last_folder)
    : project_(project), workers_(workers), key_(rebuild_key(project, options)) {
    try {
        head_ = write_project(project.name, EffectSpace(project, sources_.names(), options.budget()));
    } catch (const Fatal& fatal) {
        diagnostics_.push_back(fatal.diagnostic);
        return;
    }
    const BuildContext context{project, options, sources_, workers};
    const LastBuild last = last_folder ? LastBuild(project, key_, *last_folder) : LastBuild();
    results_.resize(project.programs.size());
    workers.for_each(results_.size(), [&](std::size_t i) {
        std::optional<ProgramResult> kept = last.unchanged(i, context);
        results_[i] = kept ? std::move(*kept) : build_program(project.programs[i], context);
    });

    std::set<std::string> said;
    for (const ProgramResult& result : results_) {
        compiles_ += result.compiles;
        for (const Diagnostic& diagnostic : result.diagnostics) {
            const bool is_shared = diagnostic.reach.program.empty() || diagnostic.is_said_once;
            if (!is_shared ||
                said.insert(concat(diagnostic.is_said_once ? 0 : diagnostic.place.line, diagnostic.message)).second)
                diagnostics_.push_back(diagnostic);
        }
    }
    std::ranges::move(check_effect_use(project, results_), std::back_inserter(diagnostics_));
}

std::uint64_t Build::variants() const {
    std::uint64_t sum = 0;
    for (const ProgramResult& result : results_) {
        for (const auto& [pack, edition] : result.editions) {
            if (edition.is_main()) sum += std::min(*edition.variants, std::numeric_limits<std::uint64_t>::max() - sum);
        }
    }
    return sum;
}

std::vector<fs::path> Build::inputs() {
    std::vector<fs::path> files = sources_.files();
    files.insert(files.begin(), fs::absolute(project_.file).lexically_normal());
    return files;
}

std::set<fs::path> Build::paths_tried() const {
    std::set<fs::path> paths;
    for (const ProgramResult& result : results_) {
        for (const auto& input : result.inputs) paths.insert(input.first);
    }
    return paths;
}

Pack Build::pack() const {
    std::vector<PackedEdition> editions;
    for (const ProgramResult& result : results_) std::ranges::copy(result.editions, std::back_inserter(editions));
    return merge_packs(*head_, editions);
}

Outputs Build::outputs(const Pack& pack) const {
    Outputs outputs = make_outputs(pack, workers_);
    if (std::optional<OutputFile> record = record_build(project_, key_, pack, results_))
        outputs.push_back(std::move(*record));
    return outputs;
}

}  // namespace shv::tool
