// Smooth noise with one feature for each unit of `point`. It repeats every 289 units.
#pragma once
#include <shv/hash.glsl>

// The hashes of a cell's corners, in the order (0, 0), (1, 0), (0, 1), (1, 1).
SHV_HIGHP vec4 shv_corner_hashes(SHV_HIGHP vec2 cell) {
    cell = wrap289(cell);
    return permute(permute(cell.x + vec4(0.0, 1.0, 0.0, 1.0)) + cell.y + vec4(0.0, 0.0, 1.0, 1.0)) / 289.0;
}

// The curve's first two derivatives are 0 at both ends, so cell borders do not show in lighting.
SHV_HIGHP float shv_blend_corners(SHV_HIGHP vec4 corners, SHV_HIGHP vec2 inside) {
    SHV_HIGHP vec2 share = inside * inside * inside * (inside * (6.0 * inside - 15.0) + 10.0);
    SHV_HIGHP vec2 rows = mix(corners.xz, corners.yw, share.x);
    return mix(rows.x, rows.y, share.y);
}

// From 0 to 1.
SHV_HIGHP float value_noise(SHV_HIGHP vec2 point) {
    return shv_blend_corners(shv_corner_hashes(floor(point)), fract(point));
}

// From -1 to 1, and 0 at whole numbers.
SHV_HIGHP float gradient_noise(SHV_HIGHP vec2 point) {
    SHV_HIGHP vec2 inside = fract(point);
    SHV_HIGHP vec4 angles = 6.283185307 * shv_corner_hashes(floor(point));
    SHV_HIGHP vec4 slopes = cos(angles) * (inside.x - vec4(0.0, 1.0, 0.0, 1.0)) +
                            sin(angles) * (inside.y - vec4(0.0, 0.0, 1.0, 1.0));
    return 1.414213562 * shv_blend_corners(slopes, inside);
}
