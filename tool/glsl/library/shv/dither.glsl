// Offsets between 0 and 1 that differ as much as they can between neighbouring pixels. Pass gl_FragCoord.xy.
#pragma once
#include <shv/version.glsl>

// Bayer's 4 by 4 pattern. A blur of that size averages it out.
float dither_ordered(vec2 pixel) {
    vec4 bits = mod(floor(pixel.xyxy * vec4(1.0, 1.0, 0.5, 0.5)), 2.0);
    vec2 levels = 2.0 * abs(bits.xz - bits.yw) + bits.yw;
    return (4.0 * levels.x + levels.y + 0.5) / 16.0;
}

// It has no tile. The steps are the inverse powers of the plastic number.
SHV_HIGHP float dither_weyl(SHV_HIGHP vec2 pixel) {
    return fract(dot(floor(pixel), vec2(0.7548776662, 0.5698402910)));
}

// Where a marched ray takes its first sample. Starting inside the first step turns bands into fine grain.
vec3 dither_ray_start(vec3 origin, vec3 one_step, vec2 pixel) { return origin + one_step * dither_ordered(pixel); }
