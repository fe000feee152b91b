// `attribute` and `varying` against `in` and `out`.
#include "rewrite/declarators.hpp"
#include "rewrite/pass.hpp"

namespace shv::tool {

void respell_qualifiers(Rewriting& stage) {
    const bool is_modern = stage.target.has(Feature::in_and_out);
    // ES lets one stage say `smooth` where the other leaves it as the default, and the desktop does not.
    const Cond drops_smooth = !is_modern                ? Cond::always()
                              : stage.target.version.es ? Cond::never()
                                                        : stage.written_for(std::mem_fn(&Version::es));
    for (const Variable* variable : stage.module.model.interface) {
        const bool is_input = variable->storage == Storage::in;
        if ((!is_input && variable->storage != Storage::out) || variable->is_block()) continue;
        const Unit& unit = *variable->unit;
        const auto respell = [&](std::string_view words, const char* word) {
            for_each_qualifier(stage.module, unit, words,
                               [&](std::uint32_t token) { stage.edits.replace(token, variable->when, word); });
        };
        remove_qualifiers(stage.edits, stage.module, unit, "smooth", variable->when & drops_smooth);
        if (is_modern && (unit.specifier->has("in") || unit.specifier->has("out"))) continue;
        if (is_modern) {
            respell(stage.is(Stage::vertex) ? "attribute varying" : "varying", is_input ? "in" : "out");
        } else if (stage.is(Stage::vertex)) {
            respell("in out", is_input ? "attribute" : "varying");
        } else if (stage.is(Stage::fragment) && is_input) {
            respell("in", "varying");
        }
    }
}

}  // namespace shv::tool
