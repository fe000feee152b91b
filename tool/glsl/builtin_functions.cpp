#include "glsl/builtin_functions.hpp"

#include <algorithm>
#include <array>
#include <map>
#include <unordered_map>

namespace shv::tool {
namespace {

constexpr int never = 1000;

struct Family {
    int desktop;  // the first version that has them
    int es;
    int es_until;
    std::string_view extension;  // a part of the name of each extension that has them, if they have one in common
    std::string_view names;
};

constexpr std::array families{
    Family{
        110, 100, never, "",
        "radians degrees sin cos tan asin acos atan pow exp log exp2 log2 sqrt inversesqrt abs sign floor ceil fract "
        "mod min max clamp mix step smoothstep length distance dot cross normalize faceforward reflect refract "
        "matrixCompMult lessThan lessThanEqual greaterThan greaterThanEqual equal notEqual any all not"},
    Family{110, 100, 100, "", "texture2D texture2DProj texture2DLod texture2DProjLod textureCube textureCubeLod"},
    Family{110, 300, never, "", "dFdx dFdy fwidth"},
    Family{110, never, never, "",
           "ftransform noise1 noise2 noise3 noise4 texture1D texture1DProj texture1DLod texture1DProjLod texture3D "
           "texture3DProj texture3DLod texture3DProjLod texture2DRect texture2DRectProj shadow1D shadow2D shadow1DProj "
           "shadow2DProj shadow1DLod shadow2DLod shadow1DProjLod shadow2DProjLod shadow2DRect shadow2DRectProj"},
    Family{120, 300, never, "", "outerProduct transpose"},
    Family{130, 300, never, "",
           "sinh cosh tanh asinh acosh atanh trunc round roundEven modf isnan isinf texture textureSize textureProj "
           "textureLod textureOffset texelFetch texelFetchOffset textureProjOffset textureLodOffset textureProjLod "
           "textureProjLodOffset textureGrad textureGradOffset textureProjGrad textureProjGradOffset"},
    Family{140, 300, never, "", "inverse"},
    Family{150, 300, never, "", "determinant"},
    Family{150, 320, never, "", "EmitVertex EndPrimitive"},
    Family{330, 300, never, "", "floatBitsToInt floatBitsToUint intBitsToFloat uintBitsToFloat"},
    Family{400, 300, never, "", "packUnorm2x16 unpackUnorm2x16"},
    Family{400, 310, never, "",
           "frexp ldexp packUnorm4x8 packSnorm4x8 unpackUnorm4x8 unpackSnorm4x8 bitfieldExtract bitfieldInsert "
           "bitfieldReverse bitCount findLSB findMSB uaddCarry usubBorrow umulExtended imulExtended textureGather "
           "textureGatherOffset barrier"},
    Family{400, 320, never, "",
           "fma textureGatherOffsets interpolateAtCentroid interpolateAtSample interpolateAtOffset"},
    Family{400, never, never, "",
           "packDouble2x32 unpackDouble2x32 textureQueryLod EmitStreamVertex EndStreamPrimitive"},
    Family{420, 300, never, "", "packSnorm2x16 unpackSnorm2x16 packHalf2x16 unpackHalf2x16"},
    Family{420, 310, never, "",
           "atomicCounter atomicCounterIncrement atomicCounterDecrement imageLoad imageStore memoryBarrier"},
    Family{420, 310, never, "",
           "imageAtomicAdd imageAtomicMin imageAtomicMax imageAtomicAnd imageAtomicOr imageAtomicXor "
           "imageAtomicExchange imageAtomicCompSwap"},
    Family{430, 310, never, "",
           "imageSize atomicAdd atomicMin atomicMax atomicAnd atomicOr atomicXor atomicExchange atomicCompSwap "
           "memoryBarrierAtomicCounter memoryBarrierBuffer memoryBarrierImage memoryBarrierShared groupMemoryBarrier"},
    Family{430, never, never, "", "textureQueryLevels"},
    Family{450, never, never, "",
           "dFdxFine dFdyFine dFdxCoarse dFdyCoarse fwidthFine fwidthCoarse textureSamples imageSamples"},
    Family{460, never, never, "",
           "anyInvocation allInvocations allInvocationsEqual atomicCounterAdd atomicCounterSubtract atomicCounterMin "
           "atomicCounterMax atomicCounterAnd atomicCounterOr atomicCounterXor atomicCounterExchange "
           "atomicCounterCompSwap"},
    Family{never, never, never, "trinary_minmax", "min3 max3 mid3"},
    Family{never, never, never, "memory_scope",
           "controlBarrier controlBarrierArrive controlBarrierWait atomicLoad atomicStore imageAtomicLoad "
           "imageAtomicStore"},
    Family{
        never, never, never, "INTEL",
        "countLeadingZeros countTrailingZeros absoluteDifference addSaturate subtractSaturate average averageRounded "
        "multiply32x16"},
    Family{
        never, never, never, "",
        "pack16 pack32 pack64 unpack8 unpack16 unpack32 packInt2x16 packInt4x16 packInt2x32 packUint2x16 packUint4x16 "
        "packUint2x32 packFloat2x16 unpackInt2x16 unpackInt4x16 unpackInt2x32 unpackUint2x16 unpackUint4x16 "
        "unpackUint2x32 unpackFloat2x16 subpassLoad"},
};

const Family* family_of(std::string_view name) {
    static const auto by_name = [] {
        std::unordered_map<std::string_view, const Family*> all;
        for (const Family& family : families) {
            for (const std::string_view member : split(family.names, ' ')) all[member] = &family;
        }
        return all;
    }();
    const auto found = by_name.find(name);
    return found == by_name.end() ? nullptr : found->second;
}

std::string_view vendor_of(std::string_view name) {
    for (const std::string_view vendor : {"ARB", "EXT", "OES", "KHR", "NV", "AMD", "ARM", "INTEL", "QCOM", "HUAWEI"}) {
        if (name.ends_with(vendor)) return vendor;
    }
    return {};
}

bool starts_with_any(std::string_view name, std::string_view prefixes) {
    return std::ranges::any_of(split(prefixes, ' '), [&](std::string_view prefix) { return name.starts_with(prefix); });
}

}  // namespace

bool is_core_function(std::string_view name, Version version) {
    const Family* family = family_of(name);
    return family != nullptr && version.at_least(family->desktop, family->es) &&
           (!version.es || version.number <= family->es_until);
}

bool is_listed_function(std::string_view name) { return family_of(name) != nullptr; }

bool may_be_builtin_function(std::string_view name) {
    constexpr std::array prefixes{"texture",  "texel",    "image",      "subgroup",
                                  "shadow1D", "shadow2D", "shadowCube", "coop"};
    return family_of(name) != nullptr || !vendor_of(name).empty() || contains(name, "BitsTo") ||
           std::ranges::any_of(prefixes, [&](std::string_view prefix) { return name.starts_with(prefix); });
}

bool may_provide(std::string_view extension, std::string_view function) {
    if (const std::string_view words = words_of(extension); !words.empty()) return starts_with_any(function, words);
    const Family* family = family_of(function);
    if (family != nullptr) return contains(extension, family->extension);
    return contains(extension, function.starts_with("subgroup") ? "subgroup" : vendor_of(function));
}

std::string_view words_of(std::string_view extension) {
    static const std::map<std::string_view, std::string_view> known{
        {"GL_AMD_shader_trinary_minmax", "min3 max3 mid3"},
        {"GL_ARB_derivative_control", "dFd fwidth"},
        {"GL_ARB_draw_instanced", "gl_Instance"},
        {"GL_ARB_sample_shading", "gl_Sample gl_NumSamples"},
        {"GL_ARB_shader_bit_encoding", "floatBitsTo intBitsTo uintBitsTo"},
        {"GL_ARB_shader_draw_parameters", "gl_Base gl_DrawID"},
        {"GL_ARB_shader_group_vote", "anyInvocation allInvocations"},
        {"GL_ARB_shader_stencil_export", "gl_FragStencil stencil_ref"},
        {"GL_ARB_shader_texture_image_samples", "textureSamples imageSamples"},
        {"GL_ARB_shader_texture_lod", "texture shadow"},
        {"GL_ARB_shading_language_packing", "pack unpack"},
        {"GL_ARB_texture_gather", "textureGather"},
        {"GL_ARB_texture_query_lod", "textureQuery"},
        {"GL_EXT_frag_depth", "gl_FragDepth"},
        {"GL_EXT_shader_texture_lod",
         "texture2DLod texture2DProjLod textureCubeLod texture2DGrad texture2DProjGrad textureCubeGrad"},
        {"GL_EXT_shadow_samplers", "sampler2DShadow shadow2D"},
        {"GL_OES_EGL_image_external", "samplerExternalOES"},
        {"GL_OES_EGL_image_external_essl3", "samplerExternalOES"},
        {"GL_OES_sample_variables", "gl_Sample gl_NumSamples"},
        {"GL_OES_standard_derivatives", "dFd fwidth"},
        {"GL_OES_texture_3D", "sampler3D texture3D"},
        {"GL_OVR_multiview", "gl_ViewID num_views"},
        {"GL_OVR_multiview2", "gl_ViewID num_views"},
    };
    const auto found = known.find(extension);
    return found == known.end() ? "" : found->second;
}

bool checks_argument_values(std::string_view function) {
    constexpr std::array parts{"Offset", "Gather", "Stream", "subgroup", "tomic", "Barrier"};
    const bool plain_sampling = function.starts_with("texture2D") || function.starts_with("textureCube");
    return (!vendor_of(function).empty() && !plain_sampling) ||
           std::ranges::any_of(parts, [&](std::string_view part) { return contains(function, part); });
}

}  // namespace shv::tool
