// The parser and all that is built on its units, which a build runs before it knows that the shader is valid.
#include "back/emit/built_program.hpp"
#include "check/link/resources.hpp"
#include "front/analysis/analysis.hpp"
#include "stage.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace shv;
    try {
        fuzz::Stage input(fuzz::text_of(data, size));
        std::vector<tool::Module> stages(2);
        for (tool::Module& stage : stages) {
            tool::StageText text = input.preprocess();
            if (&stage == stages.data()) text.stage = pack::Stage::vertex;
            stage = tool::analyse(std::move(text), input.sources.names());
        }
        tool::some_functions(stages[0], {{}, false, {}});

        const tool::Numbers none;
        std::vector<tool::Fault> faults;
        const tool::Linking linking{stages, none, input.space, tool::Cond::always(), faults};
        check_builtins(linking);
        check_varyings(linking);
        check_uniforms(linking);
        check_resources(linking);
        const tool::Bindings bindings(stages, none, {});
        flatten_interface(stages, none, bindings);
        write_fragments(plan_layout_edits(stages, bindings).by_stage[1], input.space);
    } catch (const tool::Fatal&) {
    } catch (const tool::LimitExceeded&) {
    }
    return 0;
}
