// Comparisons and logic without branches, for float to vec4. Each component of a result is 1.0 or 0.0.
#pragma once
#include <shv/version.glsl>

// Converting a bool is exact even for infinities and NaN, where arithmetic on sign(x - y) is not.
#define SHV_COMPARISON(NAME, OPERATOR, FUNCTION) \
    float NAME(float x, float y) { return float(x OPERATOR y); } \
    vec2 NAME(vec2 x, vec2 y) { return vec2(FUNCTION(x, y)); } \
    vec3 NAME(vec3 x, vec3 y) { return vec3(FUNCTION(x, y)); } \
    vec4 NAME(vec4 x, vec4 y) { return vec4(FUNCTION(x, y)); } \
    vec2 NAME(vec2 x, float y) { return NAME(x, vec2(y)); } \
    vec3 NAME(vec3 x, float y) { return NAME(x, vec3(y)); } \
    vec4 NAME(vec4 x, float y) { return NAME(x, vec4(y)); }

SHV_COMPARISON(when_eq, ==, equal)
SHV_COMPARISON(when_neq, !=, notEqual)
SHV_COMPARISON(when_gt, >, greaterThan)
SHV_COMPARISON(when_lt, <, lessThan)
SHV_COMPARISON(when_ge, >=, greaterThanEqual)
SHV_COMPARISON(when_le, <=, lessThanEqual)

// These take the results of the others.
#define SHV_LOGIC(T) \
    T when_and(T a, T b) { return a * b; } \
    T when_or(T a, T b) { return max(a, b); } \
    T when_xor(T a, T b) { return abs(a - b); } \
    T when_not(T a) { return 1.0 - a; }

SHV_FOR_EACH_SIZE(SHV_LOGIC)
