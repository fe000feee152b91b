// A fragment stage writes gl_FragColor or gl_FragData in legacy GLSL, and outputs of its own in modern GLSL.
#include "front/analysis/overlaps.hpp"
#include "rewrite/declarators.hpp"
#include "rewrite/pass.hpp"

namespace shv::tool {
namespace {

void respell_builtin(Rewriting& stage, std::string_view builtin, Cond when, std::string_view name) {
    for (const Reference& reference : stage.module.references) {
        if (reference.kind == Reference::Kind::builtin && stage.text.tokens[reference.token].is(builtin))
            stage.edits.replace(reference.token, reference.when & when, std::string(name));
    }
    std::map<const Unit*, Cond> idle_statements;
    for (const Unit& unit : stage.module.syntax->units) {
        if (unit.kind != Unit::Kind::requalification || !unit.declarator.name->is(builtin)) continue;
        stage.edits.replace(unit.declarator.token, unit.when & when & stage.module.uses(builtin), std::string(name));
        idle_statements[&unit] = (unit.when & when) - stage.module.uses(builtin);
    }
    if (!idle_statements.empty()) remove_declarators(stage.edits, stage.module, idle_statements);
}

/// How many elements of gl_FragData the code can name.
Fact<std::int64_t> draw_buffers(const Module& module, Cond when) {
    constexpr std::int64_t guaranteed = 4;
    constexpr std::int64_t usual = 8;
    Fact<std::int64_t> counts(when, guaranteed);
    counts.fold(module.builtin_indices.at("gl_FragData"), [&](std::int64_t otherwise, Value highest) {
        return highest.known() ? std::clamp<std::int64_t>(highest.number + 1, 1, usual) : otherwise;
    });
    counts.update(module.builtins_indexed_freely.at("gl_FragData"),
                  [&](std::int64_t count) { return std::max(count, guaranteed); });
    return counts;
}

/// The output that stands for gl_FragData is only as long as the code needs, so its length must come from elsewhere.
void respell_length(Rewriting& stage, Cond when) {
    constexpr std::array call{".", "length", "(", ")"};
    for (const Reference& reference : stage.module.references) {
        if (reference.kind != Reference::Kind::builtin) continue;
        const auto rest = std::span(stage.text.tokens).subspan(reference.token);
        const auto is_there = [&](const char* text, const Token& token) {
            return token.is(text) && token.when == rest[0].when;
        };
        if (!rest[0].is("gl_FragData") || rest.size() <= call.size() ||
            !std::equal(call.begin(), call.end(), rest.begin() + 1, is_there))
            continue;
        stage.edits.replace(reference.token, reference.when & when, "gl_MaxDrawBuffers");
        stage.edits.remove(reference.token + 1, reference.token + 1 + call.size(), reference.when & when);
    }
}

void declare_outputs(Rewriting& stage, Cond when) {
    const Module& module = stage.module;
    const std::string_view opening = stage.target.version.es ? "out highp vec4 " : "out vec4 ";
    const Cond colour = module.uses("gl_FragColor") & when;
    if (colour.possible() || module.invariant_builtins.contains("gl_FragColor")) {
        const std::string_view name = stage.unused_name("shv_FragColor");
        respell_builtin(stage, "gl_FragColor", when, name);
        stage.edits.prepend(colour, concat(opening, name, ';'));
    }
    const Cond data = module.uses("gl_FragData") & when;
    if (!data.possible() && !module.invariant_builtins.contains("gl_FragData")) return;
    const std::string_view name = stage.unused_name("shv_FragData");
    if (data.possible()) {
        // A loop over all elements has to stay within those that are declared.
        respell_length(stage, data - module.builtins_indexed_freely.at("gl_FragData"));
        for (const auto& [here, count] : draw_buffers(module, data))
            stage.edits.prepend(here, concat(opening, name, '[', count, "];"));
    }
    respell_builtin(stage, "gl_FragData", when, name);
}

/// Outputs become plain globals, which are copied out after the shader's own `main` has run.
void demote_outputs(Rewriting& stage, Cond when) {
    const OwnNumbers& numbers = stage.space.settings().numbers(Owned::outputs);
    std::vector<Claim> copied;
    for (const Variable* output : stage.module.model.interface) {
        const Type& type = *output->type;
        const Value count = element_count(type, {});
        if (output->storage != Storage::out || type.builtin.scalar != Scalar::real || !count.known()) continue;
        remove_qualifiers(stage.edits, stage.module, *output->unit, "out varying invariant", output->when & when);
        const auto listed = numbers.find(output->name->text);
        const Value stated = output->layout->location;
        const std::int64_t first = stated.known() ? stated.number : listed != numbers.end() ? listed->second : 0;
        constexpr std::int64_t absurd = 64;
        copied.push_back({stage.index, output, output->needed & when, first, first + std::min(count.number, absurd)});
    }
    for_each_overlap(copied, [&](const Claim& earlier, const Claim& later, Cond both) {
        stage.faults.push_back(
            {both,
             stage.text.error(later.variable->token,
                              concat("outputs '", earlier.variable->name->text, "' and '", later.variable->name->text,
                                     "' need numbers: give them layout(location), or list them in [outputs]"))});
    });
    Cond several;
    for (const Claim& output : copied) several |= output.end > 1 ? output.when : Cond::never();
    stage.need_extension(stage.target.support_for("GL_ARB_draw_buffers").extension, several);
    for (const Claim& output : copied) {
        const Type& type = *output.variable->type;
        const std::string_view channels =
            std::string_view(".rgb").substr(0, type.builtin.rows == 4 ? 0 : type.builtin.rows + 1);
        for (std::int64_t buffer = output.first; buffer < output.end; ++buffer) {
            const std::string copy = concat(channels, " = ", stage.current_name(*output.variable),
                                            type.is_array() ? concat('[', buffer - output.first, ']') : "", ';');
            stage.run_after_main(output.when - several, "gl_FragColor" + copy);
            stage.run_after_main(output.when & several, concat("gl_FragData[", buffer, ']', copy));
        }
    }
}

void respell_depth(Rewriting& stage) {
    const bool is_extension = stage.target.version.es && stage.target.version.is_legacy();
    const std::string_view wanted = is_extension ? "gl_FragDepthEXT" : "gl_FragDepth";
    respell_builtin(stage, is_extension ? "gl_FragDepth" : "gl_FragDepthEXT", Cond::always(), wanted);
    stage.need_extension(stage.target.extension_for(wanted),
                         stage.module.uses("gl_FragDepth") | stage.module.uses("gl_FragDepthEXT"));
}

}  // namespace

void respell_outputs(Rewriting& stage) {
    if (!stage.is(Stage::fragment)) return;
    const Module& module = stage.module;
    if (stage.has_target) respell_depth(stage);
    // A variant that mixes the kinds is left as it is, for validation to refuse.
    const Cond when = !module.mixes_outputs;
    if (stage.target.has(Feature::in_and_out)) return declare_outputs(stage, when);
    demote_outputs(stage, when);
    if (const Cond used = module.uses("gl_FragData"); used.possible()) {
        stage.need_extension(stage.target.support_for("GL_ARB_draw_buffers").extension,
                             draw_buffers(module, used).where([](std::int64_t count) { return count > 1; }));
    }
}

// ES wants a location on each of several outputs, which the desktop leaves to the engine.
void place_outputs(Rewriting& stage) {
    if (!stage.is(Stage::fragment) || !stage.target.version.es || !stage.target.has(Feature::port_locations)) return;
    const OwnNumbers& numbers = stage.space.settings().numbers(Owned::outputs);
    Qualifier qualifier(stage.module, stage.edits);
    std::map<const Specifier*, Cond> qualified;
    for (const Variable* output : stage.module.model.interface) {
        if (output->storage != Storage::out || output->is_builtin() || !output->specifier().layout.empty()) continue;
        Cond& is_split = qualified[&output->specifier()];
        if (const auto own = numbers.find(stage.text.written_name(output->link_name())); own != numbers.end()) {
            qualifier.qualify(*output, output->when, concat("layout(location = ", own->second, ") "));
            is_split |= output->when;
        }
        qualifier.separate(*output, output->when & is_split);
    }
}

}  // namespace shv::tool
