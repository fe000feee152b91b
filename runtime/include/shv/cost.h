/* The cost benchmark for C. Each function does what its namesake in cost.hpp does. */
#pragma once

#include "shv/shv.h"

/* NOLINTBEGIN(modernize-*, readability-identifier-naming): this is C */
typedef struct shv_cost shv_cost;

typedef enum shv_timing { SHV_TIMING_AUTOMATIC, SHV_TIMING_QUERIES, SHV_TIMING_FINISH, SHV_TIMING_OWN } shv_timing;
typedef enum shv_cost_state {
    SHV_COST_IDLE,
    SHV_COST_STABILISING,
    SHV_COST_MEASURING,
    SHV_COST_DONE,
    SHV_COST_FAILED
} shv_cost_state;
typedef enum shv_cost_status {
    SHV_EFFECT_OFF,
    SHV_EFFECT_REQUIRED,
    SHV_EFFECT_NOISE,
    SHV_EFFECT_SIGNIFICANT
} shv_cost_status;

typedef struct shv_pass {
    const char* name;
    shv_mask bits;
} shv_pass;

/* Zero gives a field's default. */
typedef struct shv_cost_options {
    unsigned warm_up_frames;
    unsigned measured_frames;
    unsigned rounds;
    unsigned timeout_ms;
    shv_timing timing;
    const shv_pass* passes;
    size_t pass_count;
} shv_cost_options;

typedef struct shv_effect_cost {
    const char* name;
    shv_cost_status status;
    double cost_ms;
    double stddev_ms;
    double interval_ms;
    const char* together_with;
} shv_effect_cost;

/* `options` may be null. */
SHV_API shv_cost* shv_cost_create(shv_library* library, shv_program program, const shv_cost_options* options);
SHV_API void shv_cost_destroy(shv_cost* cost);

SHV_API int shv_cost_start(shv_cost* cost, shv_mask mask);
SHV_API int shv_cost_step(shv_cost* cost, shv_mask* mask);
SHV_API void shv_cost_cancel(shv_cost* cost, shv_mask* mask);

/* `pass` is null for the frame's own draws. */
SHV_API void shv_cost_begin_timer(shv_cost* cost, const char* pass);
SHV_API void shv_cost_end_timer(shv_cost* cost);
SHV_API void shv_cost_add_time(shv_cost* cost, double milliseconds, const char* pass);

SHV_API shv_cost_state shv_cost_get_state(const shv_cost* cost);
SHV_API double shv_cost_progress(const shv_cost* cost);
SHV_API const char* shv_cost_error(const shv_cost* cost);

/* The texts are valid until the next start, or the next call of shv_cost_table. */
SHV_API double shv_cost_baseline_ms(const shv_cost* cost);
SHV_API const char* shv_cost_table(shv_cost* cost);
/* Returns 0 past the last row. */
SHV_API int shv_cost_effect(const shv_cost* cost, size_t index, shv_effect_cost* effect);
/* NOLINTEND(modernize-*, readability-identifier-naming) */
