#version 400 core
#shader vertex
in vec2 position;
void main() { gl_Position = vec4(position, 0.0, 1.0); }

#shader fragment
uniform ivec3 t_ivec3;
uniform uint t_uint;
uniform bvec2 t_bvec2;
uniform dvec2 t_dvec2;
uniform mat2x3 t_mat2x3;
uniform mat4 t_mats[2];
uniform float t_start = 0.2;
uniform float t_ramp[3] = float[](0.2, 0.4, 0.6);
#ifdef TINT
uniform vec3 t_either;
#else
uniform vec2 t_either;
#endif
#if defined(GL_NO_such_extension) || UNUSED
uniform float t_absent;
#endif
out vec4 colour;

void main() {
    bool all_arrived = t_ivec3 == ivec3(1, -2, 3) && t_uint == 4000000000u && t_bvec2 == bvec2(false, true) &&
                       t_dvec2.y == 0.1lf && t_mat2x3[1][2] == 6.0 && t_mats[1][3][0] == 7.0;
    colour = vec4(all_arrived ? 1.0 : t_either.y, t_start, t_ramp[0], t_ramp[2]);
}
