#include "glsl/dialect.hpp"

#include <algorithm>

#include "glsl/builtin_functions.hpp"
#include "glsl/words.hpp"

namespace shv::tool {
namespace {

constexpr int never = 1000;

/// The first desktop version and the first ES version that have something.
struct Since {
    int desktop;
    int es;

    [[nodiscard]] bool includes(Version version) const { return version.at_least(desktop, es); }
};

constexpr std::array<Since, static_cast<std::size_t>(Feature::count)> features{{
    {130, 300},    // in_and_out
    {130, 100},    // precisions
    {120, 300},    // float_suffixes
    {330, 300},    // port_locations
    {410, 310},    // varying_locations
    {430, 310},    // uniform_locations
    {420, 310},    // bindings
    {420, 310},    // repeated_layouts
    {440, never},  // layout_expressions
    {420, 300},    // one_sided_invariance
    {110, 100},    // invariant_inputs, which 300 es took away
    {110, 100},    // builtin_overloading, likewise
}};

struct Keywords {
    Since since;
    std::string_view words;
};

constexpr std::array keywords{
    Keywords{{120, 100}, "invariant lowp mediump highp"},
    Keywords{{120, 300}, "centroid"},
    Keywords{{130, 100}, "flat superp"},
    Keywords{{130, 300}, "smooth noperspective layout case filter common partition active"},
    Keywords{{140, 300}, "shared"},  // glslang and WebGL take it wherever a block may have it as its layout
    Keywords{{400, 300}, "sample patch subroutine"},
    Keywords{{420, 300}, "coherent restrict readonly writeonly resource"},
    Keywords{{400, 310}, "buffer precise"},
};

/// The types of GL_KHR_vulkan_glsl, without the `i` or `u` that some may start with.
constexpr std::string_view vulkan_types =
    "sampler samplerShadow subpassInput subpassInputMS texture1D texture2D texture3D textureCube texture1DArray "
    "texture2DArray textureCubeArray texture2DRect textureBuffer texture2DMS texture2DMSArray";

struct Extension {
    std::string_view name;
    Since built_in;
    /// What does the same on the other side: on the desktop for an extension of ES, and the other way round.
    std::string_view counterpart{};
};

constexpr std::array extensions{
    Extension{"GL_OES_standard_derivatives", {110, 300}},
    Extension{"GL_OES_texture_3D", {110, 300}},
    Extension{"GL_EXT_frag_depth", {110, 300}},
    Extension{"GL_EXT_draw_buffers", {110, 300}},
    Extension{"GL_EXT_shadow_samplers", {110, 300}},
    Extension{"GL_EXT_shader_texture_lod", {130, 300}, "GL_ARB_shader_texture_lod"},
    Extension{"GL_OES_sample_variables", {400, 320}, "GL_ARB_sample_shading"},
    Extension{"GL_OES_shader_io_blocks", {150, 320}},
    Extension{"GL_OES_geometry_shader", {400, 320}},
    Extension{"GL_OES_texture_buffer", {140, 320}},
    Extension{"GL_OES_texture_cube_map_array", {400, 320}},
    Extension{"GL_ARB_draw_buffers", {110, 300}, "GL_EXT_draw_buffers"},
    Extension{"GL_ARB_shader_texture_lod", {130, 300}, "GL_EXT_shader_texture_lod"},
    Extension{"GL_EXT_texture_array", {130, 300}},
    Extension{"GL_ARB_texture_rectangle", {140, never}},
    Extension{"GL_ARB_uniform_buffer_object", {140, 300}},
    Extension{"GL_ARB_explicit_attrib_location", {330, 300}},
    Extension{"GL_ARB_shader_bit_encoding", {330, 300}},
    Extension{"GL_ARB_texture_gather", {400, 310}},
    Extension{"GL_ARB_texture_cube_map_array", {400, 320}},
    Extension{"GL_ARB_shading_language_packing", {420, 310}},
    Extension{"GL_ARB_explicit_uniform_location", {430, 310}},
    Extension{"GL_ARB_arrays_of_arrays", {430, 310}},
    Extension{"GL_ARB_compute_shader", {430, 310}},
    Extension{"GL_ARB_shader_storage_buffer_object", {430, 310}},
};

const Extension* find_extension(std::string_view name) {
    const auto* found = std::ranges::find(extensions, name, &Extension::name);
    return found == extensions.end() ? nullptr : found;
}

bool is_desktop_extension(std::string_view name) {
    return name.starts_with("GL_ARB_") || name == "GL_EXT_texture_array";
}

struct Provider {
    bool es;
    int before;
    std::string_view extension;
    std::string_view words;
};

/// Of two rows for one word, the first that fits counts.
constexpr std::array providers{
    Provider{true, 300, "GL_OES_standard_derivatives", "dFdx dFdy fwidth"},
    Provider{true, 300, "GL_EXT_frag_depth", "gl_FragDepthEXT"},
    Provider{true, 300, "GL_OES_texture_3D", "sampler3D"},
    Provider{true, 300, "GL_EXT_shadow_samplers", "sampler2DShadow"},
    Provider{true, 300, "GL_OES_EGL_image_external", "samplerExternalOES"},
    Provider{true, never, "GL_OES_EGL_image_external_essl3", "samplerExternalOES"},
    Provider{false, 140, "GL_ARB_texture_rectangle", "sampler2DRect sampler2DRectShadow"},
};

}  // namespace

bool Dialect::has(Feature feature) const {
    const bool is_gone = feature == Feature::invariant_inputs || feature == Feature::builtin_overloading;
    return features[static_cast<std::size_t>(feature)].includes(version) && !(is_gone && version.at_least(never, 300));
}

bool Dialect::is_core_profile() const { return version.at_least(140, never) && !version.compatibility; }

bool Dialect::reserves(std::string_view word) const {
    const auto lists = [&](const Keywords& row) { return row.since.includes(version) && is_among(word, row.words); };
    if (builtin_type(word) || std::ranges::any_of(keywords, lists)) return true;
    const bool has_prefix = word.starts_with('i') || word.starts_with('u');
    return api == Api::vulkan && is_among(word.substr(has_prefix ? 1 : 0), vulkan_types);
}

bool Dialect::has_function(std::string_view name) const {
    // SPIR-V comes from glslang, which declares the functions of all extensions whether or not they are enabled.
    return api == Api::opengl ? is_core_function(name, version) : is_listed_function(name);
}

ExtensionSupport Dialect::support_for(std::string_view extension) const {
    using Kind = ExtensionSupport::Kind;
    if (version.es && extension.starts_with("GL_OES_EGL_image_external"))
        return {Kind::up_to_driver, extension_for("samplerExternalOES")};
    const Extension* known = find_extension(extension);
    if (known != nullptr && known->built_in.includes(version)) return {Kind::built_in};
    const bool is_foreign = is_desktop_extension(extension) ? version.es : known != nullptr && !version.es;
    if (!is_foreign) return {Kind::up_to_driver, extension};
    if (known == nullptr || known->counterpart.empty()) return {Kind::absent};
    return {Kind::up_to_driver, known->counterpart};
}

std::string_view Dialect::extension_for(std::string_view word) const {
    const auto* found = std::ranges::find_if(providers, [&](const Provider& row) {
        return row.es == version.es && version.number < row.before && is_among(word, row.words);
    });
    return found == providers.end() ? "" : found->extension;
}

std::int64_t Dialect::guaranteed(Resource resource, pack::Stage stage) const {
    const bool early = version.is_legacy();
    const bool is_fragment = stage == pack::Stage::fragment;
    switch (resource) {
        case Resource::samplers:
            if (!early) return 16;
            return !is_fragment ? 0 : version.es ? 8 : 2;
        case Resource::combined_samplers:
            if (version.es) return early ? 8 : version.number == 300 ? 32 : 48;
            return early ? 2 : version.number == 130 ? 16 : version.number == 140 ? 32 : version.number < 400 ? 48 : 80;
        case Resource::varyings: return early ? 8 : version.es ? 15 : 16;
        case Resource::attributes: return early && version.es ? 8 : 16;
        case Resource::uniforms:
            if (early) return is_fragment ? 16 : 128;
            return version.es && is_fragment ? 224 : 256;
        case Resource::blocks: return 12;
        case Resource::block_size: return 16384;
    }
    return 0;
}

bool is_known_extension(std::string_view extension) { return find_extension(extension) != nullptr; }

bool is_meant_for(std::string_view extension, Version written) {
    if (!written.stated) return true;
    if (is_desktop_extension(extension)) return !written.es;
    return written.es && Dialect{written}.support_for(extension).kind != ExtensionSupport::Kind::built_in;
}

}  // namespace shv::tool
