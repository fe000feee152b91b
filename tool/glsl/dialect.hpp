// What each version of GLSL has: its features, reserved words, extensions and guaranteed limits.
#pragma once

#include "glsl/version.hpp"
#include "shv/pack_format.hpp"

namespace shv::tool {

enum class Api : std::uint8_t { opengl, opengl_spirv, vulkan };

/// Parts of the language that some versions lack.
enum class Feature : std::uint8_t {
    in_and_out,  ///< and `texture`, in place of `attribute`, `varying` and `texture2D`
    precisions,
    float_suffixes,
    port_locations,  ///< on attributes and fragment outputs
    varying_locations,
    uniform_locations,
    bindings,
    repeated_layouts,    ///< two `layout(...)` on one declaration
    layout_expressions,  ///< any constant as a location or binding, and not only a literal
    one_sided_invariance,
    invariant_inputs,
    builtin_overloading,  ///< a global of the shader's may have a built-in function's name
    count,
};

/// Resources that devices have a limited amount of; the keys of `[limits]`.
enum class Resource : std::uint8_t { samplers, combined_samplers, varyings, attributes, uniforms, blocks, block_size };
constexpr std::array<std::string_view, 7> resource_names{
    "samplers", "combined_samplers", "varyings", "attributes", "uniforms", "blocks", "block_size"};

struct ExtensionSupport {
    enum class Kind : std::uint8_t {
        up_to_driver,  ///< under the name `extension`, which may not be the one that was asked about
        built_in,
        absent,
    };

    Kind kind;
    std::string_view extension{};
};

struct Dialect {
    Version version;
    Api api = Api::opengl;

    [[nodiscard]] bool has(Feature feature) const;
    /// A desktop version from which drivers may have removed `varying`, `texture2D` and `gl_FragColor`.
    [[nodiscard]] bool is_core_profile() const;

    /// Whether a word that some other dialect leaves free is a keyword or a type in this one.
    [[nodiscard]] bool reserves(std::string_view word) const;
    /// Whether the compiler has a built-in function of this name when no extension is enabled.
    [[nodiscard]] bool has_function(std::string_view name) const;

    [[nodiscard]] ExtensionSupport support_for(std::string_view extension) const;
    /// The extension that a built-in type, variable or function needs here; empty if it needs none.
    [[nodiscard]] std::string_view extension_for(std::string_view word) const;

    /// How much of a resource every driver has. Varyings and uniforms count in vec4s.
    [[nodiscard]] std::int64_t guaranteed(Resource resource, pack::Stage stage) const;
};

/// Whether the table of extensions lists it. glslang lacks some of those.
bool is_known_extension(std::string_view extension);

/// Whether a shader of that version could get anything from the extension.
bool is_meant_for(std::string_view extension, Version written);

}  // namespace shv::tool
