#version 330 core
#shader vertex
#include "paint.vert"
#shader fragment
#include "paint.frag"
