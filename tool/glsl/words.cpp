#include "glsl/words.hpp"

#include <algorithm>
#include <array>
#include <unordered_set>

#include "base/support/text.hpp"

namespace shv::tool {
namespace {

std::unordered_set<std::string_view> word_set(std::string_view words) {
    const std::vector<std::string_view> parts = split(words, ' ');
    return {parts.begin(), parts.end()};
}

bool take(std::string_view& text, std::string_view prefix) {
    if (!text.starts_with(prefix)) return false;
    text.remove_prefix(prefix.size());
    return true;
}

std::uint8_t take_dimension(std::string_view& text) {
    if (take(text, "2")) return 2;
    if (take(text, "3")) return 3;
    return take(text, "4") ? 4 : 0;
}

std::uint8_t take_bytes(std::string_view& text) {
    if (take(text, "8")) return 1;
    if (take(text, "16")) return 2;
    if (take(text, "32")) return 4;
    return take(text, "64") ? 8 : 0;
}

std::optional<BuiltinType> scalar_type(std::string_view name) {
    if (name == "bool") return BuiltinType{Scalar::boolean};
    if (name == "double") return BuiltinType{Scalar::real, 8};
    if (name == "atomic_uint") return BuiltinType{Scalar::atomic_counter};
    BuiltinType type;
    if (take(name, "float")) {
        type.scalar = Scalar::real;
    } else if (take(name, "int")) {
        type.scalar = Scalar::integer;
    } else if (take(name, "uint")) {
        type.scalar = Scalar::unsigned_integer;
    } else {
        return {};
    }
    if (name.empty()) return type;
    type.bytes = take_bytes(name);
    return type.bytes != 0 && name == "_t" ? std::optional(type) : std::nullopt;
}

std::optional<BuiltinType> opaque_type(std::string_view name) {
    if (name.starts_with("uimage") || name.starts_with("iimage") || name.substr(1).starts_with("sampler")) {
        if (!take(name, "i") && !take(name, "u")) return {};
    }
    BuiltinType type;
    if (take(name, "sampler")) {
        type.scalar = Scalar::sampler;
    } else if (take(name, "image")) {
        type.scalar = Scalar::image;
    } else {
        return {};
    }
    static const auto shapes = word_set(
        "1D 2D 3D Cube 2DRect Buffer 1DArray 2DArray CubeArray 2DMS 2DMSArray 1DShadow 2DShadow CubeShadow "
        "2DRectShadow 1DArrayShadow 2DArrayShadow CubeArrayShadow ExternalOES");
    return shapes.contains(name) ? std::optional(type) : std::nullopt;
}

std::optional<BuiltinType> vector_type(std::string_view name) {
    BuiltinType type{Scalar::real};
    if (take(name, "b")) {
        type.scalar = Scalar::boolean;
    } else if (take(name, "d")) {
        type.bytes = 8;
    } else if (const char first = name[0]; take(name, "i") || take(name, "u") || take(name, "f")) {
        type.scalar = first == 'i' ? Scalar::integer : first == 'u' ? Scalar::unsigned_integer : Scalar::real;
        const std::uint8_t bytes = take_bytes(name);
        if (bytes == 0 && first == 'f') return {};
        if (bytes != 0) type.bytes = bytes;
    }
    if (take(name, "vec")) {
        type.rows = take_dimension(name);
    } else if (type.scalar == Scalar::real && take(name, "mat")) {
        type.columns = take_dimension(name);
        type.rows = take(name, "x") ? take_dimension(name) : type.columns;
    } else {
        return {};
    }
    return name.empty() && type.rows != 0 && type.columns != 0 ? std::optional(type) : std::nullopt;
}

}  // namespace

std::optional<BuiltinType> builtin_type(std::string_view name) {
    if (name.empty()) return {};
    if (auto type = scalar_type(name)) return type;
    if (auto type = vector_type(name)) return type;
    return opaque_type(name);
}

std::string_view usual_spelling(std::string_view type) {
    const std::size_t size = type.size();
    const bool square =
        size >= 6 && type.substr(size - 6, 3) == "mat" && type[size - 2] == 'x' && type[size - 3] == type.back();
    return square ? type.substr(0, size - 2) : type;
}

bool is_float_literal(std::string_view number) {
    return number.find_first_of("xXlL") == std::string_view::npos &&
           number.find_first_of(".eE") != std::string_view::npos;
}

bool is_precision(std::string_view word) { return word == "lowp" || word == "mediump" || word == "highp"; }

bool is_qualifier(std::string_view word) {
    static const auto words = word_set(
        "const in out inout uniform buffer shared attribute varying centroid patch sample flat smooth noperspective "
        "invariant precise lowp mediump highp coherent volatile restrict readonly writeonly devicecoherent "
        "queuefamilycoherent workgroupcoherent subgroupcoherent nonprivate nonuniformEXT pervertexNV pervertexEXT "
        "perprimitiveNV perprimitiveEXT __explicitInterpAMD");
    return words.contains(word);
}

}  // namespace shv::tool
