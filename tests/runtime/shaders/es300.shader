#version 300 es
#shader vertex
#include "paint.vert"
#shader fragment
#include "paint.frag"
