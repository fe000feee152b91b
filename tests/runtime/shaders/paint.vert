#if __VERSION__ < 130
#define in attribute
#endif
in vec2 position;
uniform mat2 u_turn;

void main() { gl_Position = vec4(u_turn * position, 0.0, 1.0); }
