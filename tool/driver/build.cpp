#include "driver/build.hpp"

#include <limits>

#include "driver/rebuild.hpp"
#include "driver/reports.hpp"

namespace shv::tool {

Build::Build(const Project& project, const BuildOptions& options, Workers& workers) {
    CompileCache compile_cache;
    run({project, options, sources_, workers, compile_cache}, nullptr);
}

Build::Build(const Project& project, const BuildOptions& options, Workers& workers, std::shared_ptr<Snapshot> files,
             KeptPrograms& kept)
    : sources_(std::move(files)) {
    CompileCache compile_cache;
    run({project, options, sources_, workers, compile_cache}, &kept);
}

void Build::run(const BuildContext& context, KeptPrograms* kept) {
    const Project& project = context.project;
    try {
        head_ = write_project(project.name, EffectSpace(project, sources_.names(), context.options.budget()));
    } catch (const Fatal& fatal) {
        diagnostics_.push_back(fatal.diagnostic);
        return;
    }
    results_.resize(project.programs.size());
    context.workers.for_each(results_.size(), [&](std::size_t i) {
        if (context.options.progress) context.options.progress(0, 0);  // a chance to cancel
        const ProgramEntry& entry = project.programs[i];
        results_[i] = kept != nullptr ? kept->build(entry, context) : build_program(entry, context);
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

Pack Build::pack() const {
    std::vector<PackedEdition> editions;
    for (const ProgramResult& result : results_) std::ranges::copy(result.editions, std::back_inserter(editions));
    return merge_packs(*head_, editions);
}

}  // namespace shv::tool
