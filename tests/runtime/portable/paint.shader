#shader vertex
attribute vec2 position;
void main() { gl_Position = vec4(position, 0.0, 1.0); }

#shader fragment
struct Ramp { float steps[COUNT]; float after; };
uniform Ramp ramp;
uniform float sample;

#if __VERSION__ >= 300
uniform Sized { vec4 rows[COUNT]; vec4 last; } sized;
#endif
#ifdef IDLE
#endif

void main() {
    gl_FragColor = vec4(sample, LEVEL, 0.0, ramp.steps[COUNT - 1] + ramp.after);
    if (WARM) gl_FragColor.r += 0.4;
    if (GLOW) gl_FragColor.b = 1.0;
#if __VERSION__ >= 300
    if (sample > 9.0) gl_FragColor = sized.last;
#endif
}
