// Shadow tests. Each gives 1.0 for lit and 0.0 for shadowed. `at` is the point in the shadow map's space, where x, y
// and z run from 0 to 1 after dividing by w. `bias` is taken off that depth, and `texel` is 1.0 / the map's size.
#pragma once
#include <shv/version.glsl>

#if __VERSION__ >= 130
#define SHV_DEPTH(map, at) textureProj(map, at).r
#define SHV_COMPARED(map, at) textureProj(map, at)
#else
#define SHV_DEPTH(map, at) texture2DProj(map, at).r
#define SHV_COMPARED(map, at) shadow2DProj(map, at).r
#endif

// The mean of 3 by 3 tests, a texel apart.
#define SHV_FILTERED(NAME, TEST, SAMPLER) \
    float NAME(SHV_HIGHP SAMPLER map, SHV_HIGHP vec4 at, float bias, vec2 texel) { \
        float lit = 0.0; \
        for (int y = -1; y <= 1; ++y) { \
            for (int x = -1; x <= 1; ++x) lit += TEST(map, at + vec4(vec2(x, y) * texel * at.w, 0.0, 0.0), bias); \
        } \
        return lit / 9.0; \
    }

// For a plain texture with the depth in its red channel.
float shadow_step(SHV_HIGHP sampler2D map, SHV_HIGHP vec4 at, float bias) {
    return step(at.z / at.w - bias, SHV_DEPTH(map, at));
}

SHV_FILTERED(shadow_step_pcf, shadow_step, sampler2D)

#if __VERSION__ != 100
// For a depth texture with GL_COMPARE_REF_TO_TEXTURE and GL_LEQUAL. With GL_LINEAR, the hardware blends four tests.
float shadow_compare(SHV_HIGHP sampler2DShadow map, SHV_HIGHP vec4 at, float bias) {
    return SHV_COMPARED(map, vec4(at.xy, at.z - bias * at.w, at.w));
}

SHV_FILTERED(shadow_compare_pcf, shadow_compare, sampler2DShadow)
#else
#define shadow_compare(map, at, bias) shadow_compare_needs_version_110_or_300_es
#define shadow_compare_pcf(map, at, bias, texel) shadow_compare_pcf_needs_version_110_or_300_es
#endif
