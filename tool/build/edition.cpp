#include "build/edition.hpp"

#include <deque>
#include <set>

#include "build/reports.hpp"
#include "link/resources.hpp"
#include "link/stated_numbers.hpp"
#include "preprocess/preprocess.hpp"
#include "reflect/interface_subject.hpp"
#include "rewrite/rewrite.hpp"
#include "validate/trial.hpp"

namespace shv::tool {
namespace {

std::vector<Module> read_stages(const ProgramEntry& entry, EffectSpace& space, EditionKind kind, Inputs& files,
                                const BuildContext& context) {
    std::set<Version> announced;
    const auto get_ready = [&](Version version) {
        if (announced.insert(version).second) context.workers.offer([version] { prepare_compiler(version); });
    };
    std::vector<StageText> texts;
    for (const StageFile& file : open_stages(entry, files))
        texts.push_back(preprocess(file, {space, files, kind, get_ready}));
    return rewrite(std::move(texts),
                   kind.target != nullptr ? std::optional(Dialect{kind.target->version}) : std::nullopt, space,
                   files.sources);
}

Cond failing(const std::vector<Fault>& faults) {
    Cond when;
    for (const Fault& fault : faults) {
        if (fault.diagnostic.severity == Severity::error) when |= fault.when;
    }
    return when;
}

/// Compiles the covers of all stages and of the interface between them. Returns what the probes showed.
Numbers validate(std::span<Module> stages, const EffectSpace& space, const BuildOptions& options, Court& court,
                 const std::function<void()>& meanwhile) {
    ExcerptCompiler compiler(stages);
    const Cond unreported = space.legal() - failing(court.faults);
    std::deque<StageSubject> subjects;
    std::deque<Trial> trials;
    if (options.exhaustive) {
        const LimitExceeded limit("the program has too many distinct texts to compile them all", court.budget,
                                  "raise it with --max-compiles");
        Trial(court, subjects.emplace_back(compiler, 0, stages.size()), {}, unreported)
            .enumerate(Cond::always(), stages[0].text.error(0, limit.what()));
    }
    for (std::size_t i = 0; i < stages.size() && !options.exhaustive; ++i) {
        trials.emplace_back(court, subjects.emplace_back(compiler, i, 1), std::move(stages[i].obligations),
                            space.legal() - failing(stages[i].text.faults));
    }
    InterfaceSubject interface(compiler);
    Trial probes(court, interface, interface.take_obligations(), space.legal() - failing(court.faults));

    std::vector<Trial*> all;
    all.reserve(trials.size() + 1);
    for (Trial& trial : trials) all.push_back(&trial);
    all.push_back(&probes);
    Trial::open(all, meanwhile);
    for (Trial& trial : trials) trial.settle();
    if (!court.complete) return {};
    probes.exclude(failing(court.faults));
    probes.settle();
    return interface.numbers(!failing(court.faults));
}

void write_out(BuiltProgram& built, const Numbers& numbers) {
    const Assignments assignments(built.stages, numbers, built.space->settings());
    built.interface = flatten_interface(built.stages, numbers, assignments);
    LayoutEdits edits = plan_layout_edits(built.stages, assignments);
    built.requirements = std::move(edits.requirements);
    built.fragments.clear();
    for (std::size_t i = 0; i < built.stages.size(); ++i) {
        built.fragments.push_back(leave_to_driver(write_fragments(edits.by_stage[i], *built.space), *built.space));
    }
    summarise(built);
}

/// All that follows validation: the link checks, the reports and, if none is an error, the text and reflection.
Diagnostics conclude(BuiltProgram& built, const Court& court, const Numbers& numbers) {
    std::vector<Fault> faults = court.faults;
    if (court.complete) {
        const Linking linking{built.stages, numbers, *built.space, !failing(faults), faults};
        for (const Module& stage : built.stages) {
            for (const Fault& fault : stage.driver_faults)
                faults.push_back({fault.when & linking.sound, fault.diagnostic});
        }
        check_builtins(linking);
        check_varyings(linking);
        check_uniforms(linking);
        check_stated_numbers(linking);
        built.usages = check_resources(linking);
    }
    Diagnostics diagnostics = report_faults(faults, court.complete, built.name, *built.space);
    if (!has_errors(diagnostics)) write_out(built, numbers);
    return diagnostics;
}

Diagnostics check(BuiltProgram& built, const BuildContext& context, Court& court) {
    const BuildOptions& options = context.options;
    for (Module& stage : built.stages) {
        std::ranges::copy(stage.early_faults, std::back_inserter(stage.text.faults));
        std::ranges::copy(stage.text.faults, std::back_inserter(court.faults));
    }
    const Numbers none;
    check_versions({built.stages, none, *built.space, !failing(court.faults), court.faults});

    // Mostly the compiles find no fault and no number that the analysis lacked, so the conclusion is drawn while they
    // run, and drawn again only if they do.
    std::optional<Diagnostics> early;
    std::size_t faults_then = 0;
    const Numbers numbers = validate(built.stages, *built.space, options, court, [&] {
        try {
            faults_then = court.condemnations;
            early = conclude(built, court, none);
        } catch (const std::exception&) {  // the program may be nonsense; if not, the second try reports it
            early.reset();
        }
    });
    if (early && court.complete && numbers.empty() && court.condemnations == faults_then) return std::move(*early);
    return conclude(built, court, numbers);
}

}  // namespace

EditionResult build_edition(const ProgramEntry& entry, const Settings& settings, EditionKind kind, Inputs& files,
                            const BuildContext& context) {
    EditionResult result;
    BuiltProgram& built = result.built;
    built.name = entry.name;
    built.kind = kind;
    Court court{context.workers, context.options.budget(), context.options.progress};
    std::optional<Diagnostic> stopped;
    try {
        built.space = std::make_unique<EffectSpace>(settings, context.sources.names(), court.budget);
        built.stages = read_stages(entry, *built.space, kind, files, context);
        result.read_completely = true;
        result.diagnostics = check(built, context, court);
    } catch (const Fatal& fatal) {
        stopped = fatal.diagnostic;
    } catch (const LimitExceeded& limit) {
        stopped = error_at(entry.place, limit.what());
    }
    if (stopped) {
        if (built.space) stopped->reach = whole_program(entry.name, *built.space);
        result.diagnostics.push_back(std::move(*stopped));
    }
    result.compiles = court.compiles;
    return result;
}

}  // namespace shv::tool
