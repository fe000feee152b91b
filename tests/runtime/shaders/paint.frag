#ifdef GL_ES
precision highp float;
#endif
#if __VERSION__ < 130
#define colour gl_FragColor
#define texture texture2D
const vec4 extra = vec4(0.0);
#else
out vec4 colour;
uniform Other { vec4 unused; };
uniform Extra { float before; vec4 extra; };
#endif

uniform vec4 u_base;
uniform sampler2D u_first, u_second;

#if TINT || TWIN
uniform float u_tint;
#endif
#ifdef LAMPS
struct Lamp { vec2 power; bool on; };
uniform Lamp u_lamps[2];
#endif
#ifdef LEVEL
uniform float u_steps[LEVEL];
#endif

void main() {
    colour = u_base + extra;
    colour.a = texture(u_second, vec2(0.5)).r;
#if TINT || TWIN
    colour.g += u_tint;
#endif
#ifdef LAMPS
    if (u_lamps[1].on) colour.b += u_lamps[1].power.y;
#endif
#ifdef LEVEL
    for (int i = 0; i < LEVEL; ++i) colour.r += u_steps[i];
#endif
}
