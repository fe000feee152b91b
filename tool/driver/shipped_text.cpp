#include "driver/shipped_text.hpp"

#include <set>

#include "base/condition/queries.hpp"

namespace shv::tool {
namespace {

/// The form with the most edits. That of 300 es is relabelled as 310 es, whose tables would take glslang twice as long
/// as the whole build, and the runtime falls back on the plain form if a driver refuses it.
pack::Form fullest_form(const BuiltProgram& program, const Variant& variant) {
    pack::Form form = pack::Form::plain;
    for (const FormRequirement& requirement : program.requirements) {
        if (requirement.es_version == 0 && requirement.when.holds(variant)) form = std::max(form, requirement.form);
    }
    return form;
}

/// Variants that have each of the edits which `first` lacks.
std::vector<Witness> choose_witnesses(const Edits& edits, Cond variants, const Variant& first) {
    constexpr std::size_t most = 64;
    std::vector<Obligation> obligations;
    std::set<Cond> seen;
    for (const Cond when : edits.conditions()) {
        if (!when.holds(first) && seen.insert(when).second) obligations.push_back({when});
    }
    return Cover(std::move(obligations)).choose(variants, most).witnesses;
}

std::vector<TextFragment> declarations_of(const Module& stage, Edits edits, const EffectSpace& space) {
    for (const FunctionText& text : stage.function_texts) edits.remove(text.begin, text.end, text.when);
    for (const PrivateText& text : stage.private_texts) edits.remove(text.begin, text.end, text.when);
    edits.append(Cond::always(), std::string(empty_main));
    return write_fragments(edits, space);
}

/// glslang has its own bounds on these numbers. Ours pass them only where a warning already says that a driver may too.
bool is_past_glslangs_limits(const Failure& failure) {
    return (failure.subject == "location" || failure.subject == "binding") &&
           (contains(failure.message, "too large") || contains(failure.message, "not less than"));
}

/// glslang takes an array that is declared again with its size for a second one at the same location. Mesa does not.
bool is_overlap_with_itself(const Failure& failure, const Module& stage, const Variant& variant) {
    return failure.subject == "location" && contains(failure.message, "overlapping") &&
           std::ranges::any_of(stage.model.interface, [&](const Variable* variable) {
               return variable->superseded.holds(variant) &&
                      contains(failure.message, concat(' ', variable->link_name()));
           });
}

}  // namespace

std::optional<Refusal> compile_shipped_text(const BuiltProgram& program, ExcerptCompiler& compiler, Cond variants,
                                            Validation& validation) {
    struct Task {
        std::size_t stage;
        Variant variant;
        bool is_whole;
        Verdict verdict{};
    };
    if (!variants.possible()) return {};
    const Variant leanest = pick(variants);
    std::vector<Task> tasks;
    std::vector<std::vector<TextFragment>> declarations(program.stages.size());
    for (std::size_t stage = 0; stage < program.stages.size(); ++stage) {
        const Edits& edits = program.texts[stage].declaration_edits;
        const bool is_large = is_linked_without_functions(program.stages[stage], leanest);
        tasks.push_back({stage, leanest, !is_large});
        const std::vector<Witness> witnesses = choose_witnesses(edits, variants, leanest);
        for (const Witness& witness : witnesses) tasks.push_back({stage, witness.variant, false});
        if (is_large || !witnesses.empty())
            declarations[stage] = declarations_of(program.stages[stage], edits, *program.space);
    }
    validation.workers.for_each(tasks.size(), [&](std::size_t i) {
        Task& task = tasks[i];
        const auto compile = [&](const std::vector<TextFragment>& fragments, Depth depth) {
            std::string text = variant_text(fragments, task.variant, fullest_form(program, task.variant));
            const std::size_t before = task.verdict.compiles;
            task.verdict = compiler.run(task.stage, std::move(text), task.variant, depth);
            task.verdict.compiles += before;
            return !task.verdict.failure;
        };
        // The declarations may need a function, as when one initializes a global.
        if (!task.is_whole && compile(declarations[task.stage], Depth::compile)) return;
        compile(program.texts[task.stage].fragments, Depth::link);
    });
    std::optional<Refusal> refusal;
    for (Task& task : tasks) {
        validation.compiles += task.verdict.compiles;
        std::optional<Failure>& failure = task.verdict.failure;
        if (!refusal && failure && !is_past_glslangs_limits(*failure) &&
            !is_overlap_with_itself(*failure, program.stages[task.stage], task.variant))
            refusal = {task.variant, std::move(*failure)};
    }
    return refusal;
}

}  // namespace shv::tool
