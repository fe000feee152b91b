#pragma once

#ifdef SHADOW_MAP
#pragma include "shadow.glsl"
#endif

struct Light {
    vec3 direction;  // towards the light
    vec3 color;
};

in vec3 v_normal;
uniform Light u_lights[LIGHTS];
uniform vec3 u_ambient;

vec3 incoming_light() {
    vec3 normal = normalize(v_normal);
    vec3 sum = u_ambient;
    for (int i = 0; i < LIGHTS; ++i) {
        float strength = max(dot(normal, u_lights[i].direction), 0.0);
#ifdef SHADOW_MAP
        if (i == 0) strength *= unshadowed();
#endif
        sum += strength * u_lights[i].color;
    }
    return sum;
}
