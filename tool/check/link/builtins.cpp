// The link rules for GL's own inputs and outputs.
#include "check/link/linking.hpp"

namespace shv::tool {
namespace {

constexpr std::array<std::string_view, 4> per_vertex_members{"gl_Position", "gl_PointSize", "gl_ClipDistance",
                                                             "gl_CullDistance"};

void check_position_and_invariance(const Linking& linking) {
    const std::size_t last = linking.stages.size() - 1;
    if (last == 0 || linking.stages[last].text.stage != Stage::fragment) return;
    const Module& vertex = linking.stages[0];
    const Cond positioned = linking.stages[0].uses("gl_Position");
    linking.fault(LinkRule::position, 0, no_token,
                  linking.where_version([](Version v) { return !v.at_least(140, 100); }) - positioned,
                  "the vertex stage never writes gl_Position");

    const auto& invariant_inputs = linking.stages[last].invariant_builtins;
    for (const auto& [input, output] :
         {std::pair("gl_FragCoord", "gl_Position"), std::pair("gl_PointCoord", "gl_PointSize")}) {
        if (!invariant_inputs.contains(input)) continue;
        Cond lacking = linking.where_version([](Version v) { return v.number == 100; });
        if (vertex.invariant_builtins.contains(output)) {
            for (const auto& statement : vertex.invariant_builtins.at(output)) lacking -= statement.when;
        }
        for (const auto& [when, token] : invariant_inputs.at(input)) {
            linking.fault(LinkRule::invariance, last, token, when & lacking,
                          concat(input, " can be invariant only if ", output, " is"));
        }
    }
}

/// Where a redeclared gl_PerVertex has other members than the default one.
Cond differs_from_default(const Linking& linking, const Variable& block) {
    Cond differs;
    for (const std::string_view name : per_vertex_members) {
        Cond kept;
        for (const Variable* member : block.type->aggregate->members) {
            if (member->name->is(name)) kept |= member->when;
        }
        differs |=
            linking.where_version([&](Version v) { return name != "gl_CullDistance" || v.number >= 450; }) - kept;
    }
    return differs & block.when & linking.where_version([](Version v) { return !v.es; });
}

/// When only one of two stages declares gl_PerVertex again, it must be as the other has it by default.
void check_per_vertex(const Linking& linking, std::size_t consumer) {
    Cond written = linking.stages[consumer - 1].uses("gl_out");
    for (const std::string_view name : per_vertex_members) written |= linking.stages[consumer - 1].uses(name);
    const auto blocks_of = [&](std::size_t stage) {
        std::vector<const Variable*> blocks;
        std::ranges::copy_if(linking.interface(stage), std::back_inserter(blocks), [&](const Variable* v) {
            return v->is_block() && v->is_builtin() && v->storage == (stage == consumer ? Storage::in : Storage::out);
        });
        return blocks;
    };
    for (const auto& [stage, other] : {std::pair(consumer - 1, consumer), std::pair(consumer, consumer - 1)}) {
        Cond alone = written & linking.stages[consumer].uses("gl_in");
        for (const Variable* block : blocks_of(other)) alone -= block->when;
        for (const Variable* block : blocks_of(stage)) {
            linking.fault(LinkRule::per_vertex, stage, block->token, alone & differs_from_default(linking, *block),
                          concat("the ", pack::name_of(linking.stages[other].text.stage),
                                 " stage must declare gl_PerVertex in the same way"));
        }
    }
}

}  // namespace

void check_builtins(const Linking& linking) {
    check_position_and_invariance(linking);
    for (std::size_t stage = 1; stage < linking.stages.size(); ++stage) check_per_vertex(linking, stage);
}

}  // namespace shv::tool
