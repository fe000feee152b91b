// What the rest of the library needs to suit any version. It does not test GL_ES, since a shader without a #version
// that does so is validated for ES too.
#pragma once

#if __VERSION__ == 100 || __VERSION__ >= 130
#define SHV_HIGHP highp
#define SHV_MEDIUMP mediump
#else
#define SHV_HIGHP
#define SHV_MEDIUMP
#endif

#define SHV_FOR_EACH_SIZE(DEFINE) DEFINE(float) DEFINE(vec2) DEFINE(vec3) DEFINE(vec4)
