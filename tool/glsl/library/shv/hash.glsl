// Hashes. Those that return a float give one from 0 up to 1. All need highp; see <shv/mediump_hash.glsl>.
#pragma once
#include <shv/version.glsl>

// Takes any point. Drivers differ in the last bits of sin, so its values differ between them.
SHV_HIGHP float hash_sine(SHV_HIGHP vec2 point) {
    return fract(sin(dot(point, vec2(17.137, 61.913))) * 24691.357);
}

// For whole numbers. permute maps 0 to 288 onto themselves, and is exact below 700, so its result plus another
// wrapped number can be hashed again.
#define SHV_PERMUTATION(T) \
    SHV_HIGHP T wrap289(SHV_HIGHP T x) { return x - 289.0 * floor((x + 0.5) / 289.0); } \
    SHV_HIGHP T permute(SHV_HIGHP T x) { return wrap289((34.0 * x + 1.0) * x); }

SHV_FOR_EACH_SIZE(SHV_PERMUTATION)

// Takes whole numbers, and is the same on every driver. It has 289 values, and repeats every 289 cells.
SHV_HIGHP float hash_permute(SHV_HIGHP vec2 cell) {
    cell = wrap289(cell);
    return permute(permute(cell.x) + cell.y) / 289.0;
}

SHV_HIGHP float hash_permute(SHV_HIGHP vec3 cell) {
    cell = wrap289(cell);
    return permute(permute(permute(cell.x) + cell.y) + cell.z) / 289.0;
}

// The golden ratio's sequence: any run of whole numbers spreads evenly.
SHV_HIGHP float weyl(SHV_HIGHP float index) { return fract(0.6180339887 * index); }

// Takes whole numbers. The product of two such sequences has no even spread left, and needs no sin.
SHV_HIGHP float hash_weyl(SHV_HIGHP vec2 cell) {
    SHV_HIGHP vec2 spread = fract(cell * vec2(0.7548776662, 0.5698402910) + 0.5) + 1.0;
    return fract(spread.x * spread.y * 251.0);
}

#if __VERSION__ >= 130
// The same on every driver, and a permutation of all 32-bit numbers. The constants are MurmurHash3's.
highp uint hash_uint(highp uint x) {
    x = (x ^ (x >> 16u)) * 0x85EBCA6Bu;
    x = (x ^ (x >> 13u)) * 0xC2B2AE35u;
    return x ^ (x >> 16u);
}

highp float hash_integer(highp ivec2 cell) {
    return float(hash_uint(hash_uint(uint(cell.x) + 0x9E3779B9u) + uint(cell.y)) >> 8u) / 16777216.0;
}
#else
#define hash_uint(x) hash_uint_needs_version_130_or_300_es
#define hash_integer(cell) hash_integer_needs_version_130_or_300_es
#endif
