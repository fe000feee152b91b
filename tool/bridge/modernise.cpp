#include "bridge/passes.hpp"
#include "condition/arithmetic.hpp"

namespace shv::tool {
namespace {

void declare_outputs(Bridging& bridging, Cond has_colour, const Fact<std::int64_t>& buffers) {
    const std::string_view precision = bridging.target.es ? "highp " : "";
    bridging.editor.prepend(has_colour, concat("out ", precision, "vec4 shv_FragColor;"));
    for (const auto& [when, count] : buffers) {
        if (count > 0) bridging.editor.prepend(when, concat("out ", precision, "vec4 shv_FragData[", count, "];"));
    }
}

/// ES wants a location on each of several outputs, which the desktop leaves to the engine.
void place_output(Bridging& bridging, std::size_t at) {
    const OwnNumbers& numbers = bridging.settings.numbers(Owned::outputs);
    const std::size_t name = bridging.declared_name(at + 1);
    const auto own = numbers.find(bridging.text.token_at(name).name->text);
    if (own == numbers.end() || bridging.before(at).is(")") || !bridging.text.token_at(name + 1).is(";")) return;
    bridging.editor.replace(at, Cond::always(), concat("layout(location = ", own->second, ") out"));
}

}  // namespace

std::string modern_texture_function(std::string_view name) {
    const auto take_one = [&](std::initializer_list<std::string_view> parts) {
        const auto* found = std::ranges::find_if(parts, [&](std::string_view part) { return name.starts_with(part); });
        const std::string_view part = found == parts.end() ? "" : *found;
        name.remove_prefix(part.size());
        return part;
    };
    if (take_one({"texture", "shadow"}).empty() || take_one({"1D", "2D", "3D", "Cube"}).empty()) return {};
    take_one({"Rect", "Array"});
    std::string modern = "texture";
    modern += take_one({"Proj"});
    modern += take_one({"Lod", "Grad"});
    take_one({"EXT", "ARB", "OES"});
    return name.empty() ? modern : "";
}

void modernise(Bridging& bridging) {
    constexpr std::int64_t guaranteed_buffers = 4;
    const StageText& text = bridging.text;
    const bool is_fragment = text.stage == Stage::fragment;
    Cond has_colour;
    Fact<std::int64_t> buffers(Cond::always(), 0);
    for (std::size_t at = 0; at < text.tokens.size(); ++at) {
        const Token& token = text.tokens[at];
        if (!token.name->is_identifier()) continue;
        const auto become = [&](std::string_view code) { bridging.editor.replace(at, token.when, code); };
        if (token.is("attribute") && text.stage == Stage::vertex) {
            become("in");
        } else if (token.is("varying") && (is_fragment || text.stage == Stage::vertex)) {
            become(is_fragment ? "in" : "out");
        } else if (token.is("gl_FragColor") && is_fragment) {
            become("shv_FragColor");
            has_colour |= token.when;
        } else if (token.is("gl_FragData") && is_fragment) {
            become("shv_FragData");
            const Number index =
                bridging.matches(at, {"*", "[", "*", "]"}) ? integer_literal(text.tokens[at + 2].name->text) : Number();
            const std::int64_t needed = std::min<std::int64_t>(index.value_or(guaranteed_buffers - 1), 7) + 1;
            buffers.update(token.when, [&](std::int64_t count) { return std::max(count, needed); });
        } else if (token.is("smooth") && !bridging.target.es) {
            // ES lets one stage say what the other leaves as the default, and the desktop does not.
            bridging.editor.replace(at, text.written_version.where(std::mem_fn(&Version::es)), "");
        } else if (token.is("gl_FragDepthEXT")) {
            become("gl_FragDepth");
        } else if (token.is("out") && is_fragment && bridging.target.es) {
            place_output(bridging, at);
        } else if (const std::string modern = modern_texture_function(token.name->text); !modern.empty()) {
            // The desktop's old shadow functions give the result in three channels.
            const bool gives_vector = token.name->text.starts_with("shadow") && !token.name->text.ends_with("EXT");
            become(gives_vector ? "vec4(vec3(" + modern : modern);
            if (gives_vector) bridging.close_call(at, token.when, ")), 1.0)");
        }
    }
    declare_outputs(bridging, has_colour, buffers);
}

}  // namespace shv::tool
