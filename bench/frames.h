/* What frame_bench.cpp shares with its part in C. */
#pragma once

#include "timed.h"

/* The eight uniforms of one draw. Three are the same all frame, unless every one is to change. */
struct Draw {
    shv_mask mask;
    float own_matrix[16];
    float own[4];
    float shared_matrix[16];
    float shared[4];
};

SHV_API void submit_from_c(shv_library* library, const struct Draw* draws, size_t count);
