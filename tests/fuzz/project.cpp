#include "front/preprocess/macros.hpp"
#include "project/describe.hpp"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
    using namespace shv::tool;
    try {
        const Project project = parse_project({reinterpret_cast<const char*>(data), size}, "shadervariants.toml");
        Names names;
        const Settings settings = project.settings_of(project.programs[0]);
        EffectSpace space(settings, names, 256);
        const MacroTable macros(space, names, settings.heading(Stage::fragment, nullptr).defines, {});
        for (const Cond rule : space.rules()) describe_briefly(rule, space, 16);
        static_cast<void>(space.count_variants(Cond::always()));
    } catch (const Fatal&) {
    } catch (const LimitExceeded&) {
    }
    return 0;
}
