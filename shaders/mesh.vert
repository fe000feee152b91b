#version 330 core
#pragma include "pose.glsl"

uniform mat4 u_view_projection;

#ifdef DIFFUSE
in vec2 a_uv;
out vec2 v_uv;
#endif
#ifdef LIGHTS
in vec3 a_normal;
out vec3 v_normal;
#endif
#ifdef SHADOW_MAP
uniform mat4 u_light_view_projection;
out vec4 v_shadow_position;
#endif
#ifdef FOG
out float v_distance;
#endif

void main() {
    mat4 to_world = pose();
    vec4 world = to_world * vec4(a_position, 1.0);
    gl_Position = u_view_projection * world;
#ifdef DIFFUSE
    v_uv = a_uv;
#endif
#ifdef LIGHTS
    v_normal = mat3(to_world) * a_normal;
#endif
#ifdef SHADOW_MAP
    v_shadow_position = u_light_view_projection * world;
#endif
#ifdef FOG
    v_distance = gl_Position.w;
#endif
}
