#version 430 core
#ifdef MORE
#define TAPS 3
#else
#define TAPS 1
#endif
#ifdef SKIP
#define FIRST 1
#else
#define FIRST 0
#endif
float[TAPS] taps() { float weights[TAPS]; return weights; }
out vec4 colour;
void main() {
    float sums[4];
    sums[taps().length() + FIRST] = 1.0;
    colour = vec4(0.4);
}
