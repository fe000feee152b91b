// Modern GLSL has one `texture` for all samplers. Legacy GLSL names each function after its sampler's type.
#include "front/analysis/lists.hpp"
#include "rewrite/pass.hpp"

namespace shv::tool {
namespace {

/// A call that reads a texture, apart from its spelling.
struct Lookup {
    std::string_view how;  ///< "Proj", "Lod", "ProjGrad" and so on, or empty
    bool is_legacy = false;
    /// The desktop's legacy shadow functions give their result in three channels of a vec4, and all others a float.
    bool gives_shadow_vector = false;
};

std::optional<Lookup> read_lookup(std::string_view name) {
    const auto take_one = [&](std::initializer_list<std::string_view> parts) {
        const auto* found = std::ranges::find_if(parts, [&](std::string_view part) { return name.starts_with(part); });
        const std::string_view part = found == parts.end() ? "" : *found;
        name.remove_prefix(part.size());
        return part;
    };
    const std::string_view family = take_one({"texture", "shadow"});
    if (family.empty()) return {};
    Lookup lookup;
    lookup.is_legacy = !take_one({"1D", "2D", "3D", "Cube"}).empty();
    if (lookup.is_legacy) take_one({"Rect", "Array"});
    lookup.how = take_one({"ProjLod", "ProjGrad", "Proj", "Lod", "Grad"});
    const std::string_view vendor = lookup.is_legacy ? take_one({"EXT", "ARB", "OES"}) : "";
    lookup.gives_shadow_vector = family == "shadow" && vendor != "EXT";
    return name.empty() && (lookup.is_legacy || family == "texture") ? std::optional(lookup) : std::nullopt;
}

void note_samplers(const Module& module, Expression items, Cond when, Fact<std::string_view>& types) {
    for (const Item* item = items.data(); item != items.data() + items.size(); item = item->next_sibling()) {
        if (item->token->is(",")) when -= item->token->when;
        if (item->token->is("(")) note_samplers(module, item->inside(), when, types);
        for (const Reference& name : module.references_at(module.index_of(*item))) {
            if (name.variable != nullptr && name.when.meets(when))
                types.set(name.when & when, name.variable->type->name);
        }
    }
}

/// The type of a call's first argument, if that is a sampler: of its last name outside square brackets.
Fact<std::string_view> sampler_type(const Module& module, const Call& call) {
    Fact<std::string_view> types;
    note_samplers(module, call.arguments->inside(), call.when, types);
    return types.within(types.where([](std::string_view type) { return type.starts_with("sampler"); }));
}

void respell(Rewriting& stage, const Call& call, Cond when, const Lookup& lookup, const std::string& name,
             bool gives_shadow_vector) {
    const bool widens = lookup.gives_shadow_vector && !gives_shadow_vector;
    if (widens || !stage.text.tokens[call.token].is(name))
        stage.edits.replace(call.token, when, widens ? "vec4(vec3(" + name : name);
    if (lookup.gives_shadow_vector != gives_shadow_vector)
        stage.edits.insert_after(call.arguments->close, when, widens ? "), 1.0)" : ".r");
}

void write_legacy(Rewriting& stage, const Call& call, Cond when, const Lookup& lookup, std::string_view sampler) {
    const bool is_es = stage.target.version.es;
    const bool is_shadow = sampler.ends_with("Shadow");
    std::string_view shape = sampler.substr(7, sampler.find("Shadow") - 7);
    if (shape == "ExternalOES") shape = "2D";
    const bool has_gradients = lookup.how.ends_with("Grad");
    const bool is_extended = has_gradients || (lookup.how.ends_with("Lod") && stage.is(Stage::fragment));
    if (is_extended) stage.need_extension(stage.target.support_for("GL_ARB_shader_texture_lod").extension, when);
    const std::string_view vendor = is_es ? (is_extended || is_shadow ? "EXT" : "") : has_gradients ? "ARB" : "";
    respell(stage, call, when, lookup, concat(is_shadow ? "shadow" : "texture", shape, lookup.how, vendor),
            is_shadow && !is_es);
}

}  // namespace

bool is_legacy_lookup(std::string_view function) { return read_lookup(function).value_or(Lookup()).is_legacy; }

bool is_written_lookup(std::string_view function, const Dialect& target) {
    const std::optional<Lookup> lookup = read_lookup(function);
    return lookup && lookup->is_legacy != target.has(Feature::in_and_out);
}

Cond calls_own_function(const Module& module, const Call& call) {
    Cond own;
    if (call.overloads.empty()) return own;
    const Fact<std::string_view> samplers = sampler_type(module, call);
    for (const auto& [viable, overload] : call.overloads) {
        Cond fits = viable;
        Cond is_first = viable;
        for (const Variable* parameter : overload->parameters) {
            const auto differs = [&](std::string_view type) { return type != parameter->type->name; };
            fits -= is_first & parameter->when & samplers.where(differs);
            is_first -= parameter->when;
        }
        own |= fits;
    }
    return own;
}

void respell_sampling(Rewriting& stage) {
    const bool is_modern = stage.target.has(Feature::in_and_out);
    for (const Call& call : stage.module.calls) {
        const std::optional<Lookup> lookup = read_lookup(stage.text.tokens[call.token].name->text);
        if (!lookup || (is_modern && !lookup->is_legacy)) continue;
        const Cond when = call.when - calls_own_function(stage.module, call);
        if (is_modern) {
            respell(stage, call, when, *lookup, concat("texture", lookup->how), false);
            continue;
        }
        for (const auto& [here, sampler] : sampler_type(stage.module, call).within(when))
            write_legacy(stage, call, here, *lookup, sampler);
    }
}

}  // namespace shv::tool
