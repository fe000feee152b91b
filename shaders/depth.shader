#version 330 core

// A texture matters here only if it can cut holes.
#ifndef CUTOUT
#undef DIFFUSE
#endif

#shader vertex
#pragma include "pose.glsl"

uniform mat4 u_view_projection;

#ifdef DIFFUSE
in vec2 a_uv;
out vec2 v_uv;
#endif

void main() {
    gl_Position = u_view_projection * pose() * vec4(a_position, 1.0);
#ifdef DIFFUSE
    v_uv = a_uv;
#endif
}

#shader fragment
#ifdef CUTOUT
#pragma include "surface.glsl"
#endif

void main() {
#ifdef CUTOUT
    surface_color();
#endif
}
