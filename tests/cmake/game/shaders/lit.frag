#version 330
#include "tone map.glsl"
uniform vec4 u_color;
out vec4 colour;

void main() {
#ifdef LIT
    colour = u_color * EXPOSURE;
#endif
}
