#version 100
#shader vertex
#include "paint.vert"
#shader fragment
#include "paint.frag"
