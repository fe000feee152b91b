#version 430 core
#shader vertex
#include "paint.vert"
#shader fragment
#include "paint.frag"
