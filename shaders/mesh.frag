#version 330 core
#pragma include "surface.glsl"
#ifdef LIGHTS
#pragma include "lighting.glsl"
#endif

#ifdef FOG
in float v_distance;
uniform vec3 u_fog_color;
uniform float u_fog_density;
#endif

out vec4 o_color;

void main() {
    o_color = surface_color();
#ifdef LIGHTS
    o_color.rgb *= incoming_light();
#endif
#ifdef FOG
    float depth = u_fog_density * v_distance;
    o_color.rgb = mix(u_fog_color, o_color.rgb, exp(-depth * depth));
#endif
}
