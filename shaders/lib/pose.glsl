#pragma once

in vec3 a_position;
uniform mat4 u_model;

#ifdef SKIN
in vec4 a_bones;
in vec4 a_weights;
uniform mat4 u_bones[MAX_BONES];
#endif

// From the mesh's own space to the world.
mat4 pose() {
#ifdef SKIN
    mat4 blend = mat4(0.0);
    for (int i = 0; i < 4; ++i) {
        blend += a_weights[i] * u_bones[int(a_bones[i])];
    }
    return u_model * blend;
#else
    return u_model;
#endif
}
