// The same, with GL's functions linked in.
#pragma once

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>

#include "headless/context.hpp"
