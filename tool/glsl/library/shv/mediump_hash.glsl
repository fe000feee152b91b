// A hash for fragment shaders without highp, where the sine hash gives almost only zeros.
#pragma once
#include <shv/version.glsl>

// Takes whole numbers from 0 to 2,048, and gives a float from 0 up to 1. It works modulo three primes at once, and no
// step passes 2,048, up to which mediump holds every whole number.
SHV_MEDIUMP float hash_mediump(SHV_MEDIUMP vec2 cell) {
    const SHV_MEDIUMP vec3 primes = vec3(43.0, 41.0, 37.0);
    SHV_MEDIUMP vec3 x = cell.x - primes * floor((cell.x + 0.5) / primes);
    SHV_MEDIUMP vec3 y = cell.y - primes * floor((cell.y + 0.5) / primes);
    SHV_MEDIUMP vec3 mixed = x * (x + 3.0) + y;
    mixed -= primes * floor((mixed + 0.5) / primes);
    mixed = mixed * (mixed + 1.0) + x;
    mixed -= primes * floor((mixed + 0.5) / primes);
    mixed = mixed * (mixed + 2.0) + y;
    mixed -= primes * floor((mixed + 0.5) / primes);
    return fract(dot(mixed, 1.0 / primes));
}
