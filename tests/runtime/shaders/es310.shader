#version 310 es
#shader vertex
#include "paint.vert"
#shader fragment
#include "paint.frag"
