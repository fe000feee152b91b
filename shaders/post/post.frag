#version 330 core
#include <shv/color.glsl>
#include <shv/distance.glsl>
#include <shv/hash.glsl>

in vec2 v_uv;
out vec4 o_color;

uniform sampler2D u_scene;
uniform vec2 u_texel;
uniform float u_time;
uniform float u_exposure_stops = 0.8;

vec3 scene(vec2 uv) { return textureLod(u_scene, clamp(uv, 0.5 * u_texel, 1.0 - 0.5 * u_texel), 0.0).rgb; }

// Finds the direction of an edge from the brightness of four corners, and blurs along it.
vec3 antialiased(vec2 uv) {
    vec3 centre = scene(uv);
    vec4 corners = vec4(luma(scene(uv + vec2(-0.5, -0.5) * u_texel)), luma(scene(uv + vec2(0.5, -0.5) * u_texel)),
                        luma(scene(uv + vec2(-0.5, 0.5) * u_texel)), luma(scene(uv + vec2(0.5, 0.5) * u_texel)));
    vec2 slope = vec2(dot(corners, vec4(-1.0, 1.0, -1.0, 1.0)), dot(corners, vec4(-1.0, -1.0, 1.0, 1.0)));
    if (length_squared(slope) < 0.004) return centre;
    vec2 along = normalize(vec2(-slope.y, slope.x)) * u_texel;
    return 0.2 * (centre + scene(uv - 0.8 * along) + scene(uv + 0.8 * along) + scene(uv - 1.8 * along) +
                  scene(uv + 1.8 * along));
}

vec3 graded(vec3 color) {
    float brightness = luma(color);
    vec3 tinted = color * mix(vec3(0.75, 0.95, 1.2), vec3(1.2, 1.02, 0.78), brightness);
    return mix(vec3(brightness), smoothstep(0.0, 1.0, tinted), 1.15);
}

void main() {
    vec2 from_centre = v_uv - 0.5;
    vec3 color = FXAA ? antialiased(v_uv) : scene(v_uv);
    if (CHROMATIC_ABERRATION) {
        color.r = scene(v_uv + 0.03 * from_centre).r;
        color.b = scene(v_uv - 0.03 * from_centre).b;
    }
    if (EXPOSURE) color = pow(pow(color, vec3(2.2)) * exp2(u_exposure_stops), vec3(1.0 / 2.2));
    if (COLOR_GRADING) color = graded(color);
    if (VIGNETTE) color *= 1.0 - smoothstep(0.08, 0.55, length_squared(from_centre));
    if (GRAIN) color += 0.16 * (hash_integer(ivec2(gl_FragCoord.xy) + int(997.0 * u_time)) - 0.5);
    if (BANDING) color = round(color * 5.0) / 5.0;
    o_color = vec4(color, 1.0);
}
