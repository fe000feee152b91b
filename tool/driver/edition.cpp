#include "driver/edition.hpp"

#include <set>

#include "base/condition/queries.hpp"
#include "check/link/resources.hpp"
#include "check/validate/validate.hpp"
#include "driver/reports.hpp"
#include "driver/shipped_text.hpp"
#include "front/preprocess/preprocess.hpp"
#include "project/describe.hpp"
#include "rewrite/rewrite.hpp"

namespace shv::tool {
namespace {

std::vector<Module> read_stages(const ProgramEntry& entry, EffectSpace& space, EditionKind kind, Inputs& files,
                                Workers& workers) {
    std::set<Version> announced;
    const auto get_ready = [&](Version version) {
        if (announced.insert(version).second) workers.offer([version] { prepare_compiler(version); });
    };
    std::vector<StageText> texts;
    for (const StageFile& file : open_stages(entry, files))
        texts.push_back(preprocess(file, {space, files, kind, get_ready}));
    const auto target = kind.target != nullptr ? std::optional(Dialect{kind.target->version}) : std::nullopt;
    return rewrite(std::move(texts), target, space, files.sources);
}

/// The stages that follow reading, in the order of `run`.
class Pipeline {
public:
    Pipeline(BuiltProgram& built, const BuildContext& context, Validation& validation)
        : built_(built), context_(context), validation_(validation), compiler_(built.stages, context.compile_cache) {}

    Diagnostics run() && {
        collect_early_faults();
        // Writing needs the compiler only for sizes that the analysis cannot work out, so mostly the two run at once.
        const bool writes_meanwhile = !needs_compiler_numbers(built_.stages);
        const Numbers numbers = validate(built_, compiler_, context_.options.exhaustive, validation_,
                                         writes_meanwhile ? std::function([&] { write({}); }) : nullptr);
        if (!writes_meanwhile) write(numbers);
        if (validation_.complete) link(numbers);
        Diagnostics diagnostics = report_faults(built_.faults, validation_.complete, built_.name, *built_.space);
        if (!has_errors(diagnostics)) confirm_written();
        return diagnostics;
    }

private:
    [[nodiscard]] Cond passing() const { return built_.space->legal() - failing(built_.faults); }

    void collect_early_faults() {
        for (Module& stage : built_.stages) {
            std::ranges::copy(stage.early_faults, std::back_inserter(stage.text.faults));
            std::ranges::copy(stage.text.faults, std::back_inserter(built_.faults));
        }
        check_versions({built_.stages, {}, *built_.space, !failing(built_.faults), built_.faults});
    }

    /// A broken variant may ask for absurd numbers, so a limit that this passes counts only if nothing else is wrong.
    void write(const Numbers& numbers) {
        try {
            bindings_.emplace(built_.stages, numbers_ = numbers, built_.space->settings());
            write_program(built_, numbers_, *bindings_);
            refusal_ = compile_shipped_text(built_, compiler_, passing(), validation_);
        } catch (const Fatal&) {
            passed_limit_ = std::current_exception();
        } catch (const LimitExceeded&) {
            passed_limit_ = std::current_exception();
        }
    }

    void link(const Numbers& numbers) {
        const Linking linking{built_.stages, numbers, *built_.space, !failing(built_.faults), built_.faults};
        for (const Module& stage : built_.stages) {
            for (const Fault& fault : stage.driver_faults)
                built_.faults.push_back({fault.when & linking.sound, fault.diagnostic});
        }
        check_builtins(linking);
        check_varyings(linking);
        check_uniforms(linking);
        check_stated_numbers(linking);
        if (bindings_) bindings_->check_attributes(linking);
        built_.usages = check_resources(linking);
    }

    void confirm_written() {
        if (passed_limit_) std::rethrow_exception(passed_limit_);
        // The refused variant may have been for a kind of driver that has since got a warning.
        if (refusal_) refusal_ = compile_shipped_text(built_, compiler_, passing(), validation_);
        if (!refusal_) return;
        throw InternalError(
            concat("glslang accepts the ", pack::name_of(built_.stages[refusal_->failure.stage].text.stage),
                   " stage with --mask ", mask_names(mask_of(refusal_->variant), built_.space->settings()),
                   ", but not the text that was written for it: ", refusal_->failure.message));
    }

    BuiltProgram& built_;
    const BuildContext& context_;
    Validation& validation_;
    ExcerptCompiler compiler_;
    Numbers numbers_;
    std::optional<Bindings> bindings_;
    std::optional<Refusal> refusal_;
    std::exception_ptr passed_limit_;
};

}  // namespace

EditionResult build_edition(const ProgramEntry& entry, const Settings& settings, EditionKind kind, Inputs& files,
                            const BuildContext& context) {
    EditionResult result;
    BuiltProgram& built = result.built;
    built.name = entry.name;
    built.kind = kind;
    Validation validation{context.workers, context.options.budget(), context.options.progress, built.faults};
    std::optional<Diagnostic> stopped;
    try {
        built.space = std::make_unique<EffectSpace>(settings, context.sources.names(), validation.budget);
        built.stages = read_stages(entry, *built.space, kind, files, context.workers);
        result.read_completely = true;
        result.diagnostics = Pipeline(built, context, validation).run();
    } catch (const Fatal& fatal) {
        stopped = fatal.diagnostic;
    } catch (const LimitExceeded& limit) {
        stopped = error_at(entry.place, limit.what());
    } catch (const InternalError& error) {
        stopped = error_at({}, error.what());
    }
    if (stopped) {
        if (built.space) stopped->reach = whole_program(entry.name, *built.space);
        result.diagnostics.push_back(std::move(*stopped));
    }
    result.compiles = validation.compiles;
    return result;
}

}  // namespace shv::tool
