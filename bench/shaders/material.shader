#version 330 core

#shader vertex
in vec4 position;
uniform mat4 u_model;
uniform mat4 u_view_projection;

void main() { gl_Position = u_view_projection * u_model * position; }

#shader fragment
uniform vec4 u_color;
uniform vec4 u_emissive;
uniform vec4 u_light_direction;
uniform vec4 u_light_color;
uniform float u_roughness;
uniform float u_time;
out vec4 colour;

void main() {
    colour = u_color * u_light_color * dot(u_light_direction, gl_FragCoord) + u_emissive * u_roughness + u_time;
#ifdef E0
    colour.r *= 0.1;
#endif
#ifdef E1
    colour.g *= 0.2;
#endif
#ifdef E2
    colour.b *= 0.3;
#endif
#ifdef E3
    colour.a *= 0.4;
#endif
#ifdef E4
    colour.r *= 0.5;
#endif
#ifdef E5
    colour.g *= 0.6;
#endif
#ifdef E6
    colour.b *= 0.7;
#endif
}
