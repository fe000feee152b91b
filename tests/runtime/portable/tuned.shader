#shader vertex
attribute vec2 position;
void main() { gl_Position = vec4(position, 0.0, 1.0); }

#shader fragment
#define SAME(x) x
float lifted(float a) { SAME(return)BIAS*0.0 + a-BIAS; }

void main() { gl_FragColor = vec4(lifted(0.2), PIXEL.x, PIXEL.y, float(1-SHIFT) * 0.2); }
