#include "rewrite/rewrite.hpp"

#include "front/analysis/analysis.hpp"
#include "rewrite/pass.hpp"

namespace shv::tool {
namespace {

/// The passes of one round edit different tokens, so they can all read the same module.
void respell(Rewriting& stage) {
    // The first two come first, since later passes write the new names.
    if (stage.has_target) match_varyings_by_name(stage);
    free_names(stage);
    respell_precisions(stage);
    if (!stage.has_target && !stage.target.is_core_profile()) return;
    respell_qualifiers(stage);
    respell_sampling(stage);
    respell_outputs(stage);
    if (!stage.has_target) return;
    lift_numbers(stage);
    drop_float_suffixes(stage);
    respell_extensions(stage);  // after all that may need one
    wrap_main(stage);
}

/// These repeat names, qualifiers and types, so those must be final.
void complete(Rewriting& stage, const std::function<void(Rewriting&)>& last_pass) {
    if (!stage.has_target) return;
    match_invariance(stage);
    place_outputs(stage);
    if (last_pass) last_pass(stage);
    wrap_main(stage);
}

}  // namespace

std::vector<Module> rewrite(std::vector<StageText> stages, const std::optional<Dialect>& target, EffectSpace& space,
                            Sources& sources, const std::function<void(Rewriting&)>& last_pass) {
    // Text for a target nearly always changes, and other text seldom, so only the latter gets its obligations at once.
    std::vector<Module> modules;
    modules.reserve(stages.size());
    for (StageText& text : stages) modules.push_back((target ? resolve : analyse)(std::move(text), sources.names()));

    for (const bool is_first_round : {true, false}) {
        std::vector<std::optional<StageText>> changed(modules.size());
        for (std::size_t i = 0; i < modules.size(); ++i) {
            Rewriting stage(modules, i, space, sources.names());
            stage.has_target = target.has_value();
            for (const auto& [when, version] : stage.text.version) {
                stage.target = target.value_or(Dialect{version});
                stage.edits.restrict_to(when);
                is_first_round ? respell(stage) : complete(stage, last_pass);
            }
            if (stage.has_changes() || stage.module.obligations.empty()) changed[i] = stage.result(sources);
        }
        for (std::size_t i = 0; i < modules.size(); ++i) {
            if (changed[i]) modules[i] = analyse(std::move(*changed[i]), sources.names());
        }
    }
    return modules;
}

}  // namespace shv::tool
