#version 300 es
#shader vertex
void main() { gl_Position = vec4(vec2(gl_VertexID % 2, gl_VertexID / 2) * 4.0 - 1.0, 0.0, 1.0); }

#shader fragment
precision highp float;
uniform int turns;
out vec4 colour;

void main() {
    colour = gl_FragCoord;
#ifdef SLOW
    for (int i = 0; i < turns; ++i) colour = sin(colour * 1.1);
#endif
}
