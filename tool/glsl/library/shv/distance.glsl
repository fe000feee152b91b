// For comparing lengths without a square root, for float to vec4. At mediump they overflow past a length of 128.
#pragma once
#include <shv/version.glsl>

#define SHV_SQUARED(T) \
    float length_squared(T v) { return dot(v, v); } \
    float distance_squared(T a, T b) { return length_squared(a - b); }

SHV_FOR_EACH_SIZE(SHV_SQUARED)
