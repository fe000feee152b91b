#version 120
#shader vertex
#include "paint.vert"
#shader fragment
#include "paint.frag"
