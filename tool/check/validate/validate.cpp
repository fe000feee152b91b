#include "check/validate/validate.hpp"

#include <deque>

#include "check/reflect/interface_subject.hpp"

namespace shv::tool {
namespace {

bool has_unknown_numbers(const Variable* variable) {
    const auto is_unknown = [](Value value) { return value.kind == Value::Kind::unknown; };
    const Layout& layout = *variable->layout;
    const Aggregate* aggregate = variable->type->aggregate;
    return std::ranges::any_of(variable->type->sizes, is_unknown) ||
           std::ranges::any_of(std::array{layout.location, layout.binding, layout.offset, layout.align}, is_unknown) ||
           (aggregate != nullptr && std::ranges::any_of(aggregate->members, has_unknown_numbers));
}

}  // namespace

bool needs_compiler_numbers(std::span<const Module> stages) {
    return std::ranges::any_of(
        stages, [](const Module& stage) { return std::ranges::any_of(stage.model.interface, has_unknown_numbers); });
}

Numbers validate(Checked& program, ExcerptCompiler& compiler, bool exhaustive, Validation& validation,
                 const std::function<void()>& meanwhile) {
    std::vector<Module>& stages = program.stages;
    const Cond legal = program.space->legal();
    std::deque<StageSubject> subjects;
    std::deque<FaultSearch> searches;
    if (exhaustive) {
        const LimitExceeded limit("the program has too many distinct texts to compile them all", validation.budget,
                                  "raise it with --max-compiles");
        FaultSearch(validation, subjects.emplace_back(compiler, 0, stages.size()), {},
                    legal - failing(validation.faults))
            .enumerate(Cond::always(), stages[0].text.error(0, limit.what()));
    }
    for (std::size_t i = 0; i < stages.size() && !exhaustive; ++i) {
        searches.emplace_back(validation, subjects.emplace_back(compiler, i, 1), std::move(stages[i].obligations),
                              legal - failing(stages[i].text.faults));
    }
    InterfaceSubject interface(compiler);
    FaultSearch probes(validation, interface, interface.take_obligations(), legal - failing(validation.faults));

    std::vector<FaultSearch*> all;
    all.reserve(searches.size() + 1);
    for (FaultSearch& search : searches) all.push_back(&search);
    all.push_back(&probes);
    FaultSearch::start_all(all, meanwhile);
    for (FaultSearch& search : searches) search.finish();
    if (!validation.complete) return {};
    probes.exclude(failing(validation.faults));
    probes.finish();
    return interface.numbers(!failing(validation.faults));
}

}  // namespace shv::tool
