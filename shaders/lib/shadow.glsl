#pragma once

in vec4 v_shadow_position;
uniform sampler2DShadow u_shadow_map;

// The share of the first light that reaches this point.
float unshadowed() {
    const float bias = 0.003;
    vec3 at = v_shadow_position.xyz / v_shadow_position.w * 0.5 + 0.5;
    vec2 texel = 1.0 / vec2(textureSize(u_shadow_map, 0));
    float sum = 0.0;
    for (int y = -1; y <= 1; ++y) {
        for (int x = -1; x <= 1; ++x) {
            sum += texture(u_shadow_map, vec3(at.xy + vec2(x, y) * texel, at.z - bias));
        }
    }
    return sum / 9.0;
}
