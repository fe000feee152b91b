#pragma once

uniform vec4 u_color;

#ifdef DIFFUSE
in vec2 v_uv;
uniform sampler2D u_diffuse;
#endif

vec4 surface_color() {
    vec4 color = u_color;
#ifdef DIFFUSE
    color *= texture(u_diffuse, v_uv);
#endif
#ifdef CUTOUT
    if (color.a < 0.5) discard;
#endif
    return color;
}
