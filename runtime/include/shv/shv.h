/* The runtime for C. Each function does what its namesake in shv.hpp does, under the same rules.
   A handle that is null or all zero is an error: the call fails, and shv_last_error or `on_error` says why.
   Link with a C++ linker, as CMake does by itself. */
#pragma once

/* NOLINTBEGIN(modernize-*, readability-identifier-naming): this is C */
#include "shv/set_inline.h"

#ifdef __cplusplus
#define SHV_PROGRAM(index, interface_id) (shv_program{index, interface_id})
#define SHV_UNIFORM(index, interface_id) (shv_uniform{index, 0, interface_id})
#else
#define SHV_PROGRAM(index, interface_id) ((shv_program){index, interface_id})
#define SHV_UNIFORM(index, interface_id) ((shv_uniform){index, 0, interface_id})
#endif

typedef uint64_t shv_mask;
typedef struct shv_library shv_library;
typedef void* (*shv_loader)(const char* name);

typedef struct shv_bytes {
    const void* data;
    size_t size;
} shv_bytes;

typedef struct shv_program {
    uint32_t index;
    uint32_t interface_id;
} shv_program;

typedef struct shv_uniform {
    uint32_t index;
    uint32_t element;
    uint32_t interface_id;
} shv_uniform;

typedef struct shv_variant {
    shv_detail_table* program;
    uint64_t ticket;
} shv_variant;

/* What shv_hold gives. The shv_set functions take it as they take a variant. */
typedef shv_variant shv_values;

/* A run-time define that is one whole number. */
typedef struct shv_define {
    const char* name;
    int32_t value;
} shv_define;

/* Any run-time define: `count` scalars in `floats`, or else in `ints`, which also stand for uints and booleans. */
typedef struct shv_constant {
    const char* name;
    size_t count;
    const float* floats;
    const int64_t* ints;
} shv_constant;

/* All zero gives the defaults. */
typedef struct shv_options {
    const char* cache_folder;
    void (*on_error)(const char* message, void* user);
    void* user;
    int exclusive_binding;
    const shv_define* defines;
    size_t define_count;
    const shv_constant* constants;
    size_t constant_count;
} shv_options;

/* Why the last shv_create, shv_parse_mask, shv_reload or call with a null handle on this thread failed. */
SHV_API const char* shv_last_error(void);

/* Null on failure. `options` may be null. */
SHV_API shv_library* shv_create(shv_bytes pack, shv_loader loader, const shv_options* options);
SHV_API void shv_destroy(shv_library* library);

SHV_API shv_values shv_hold(shv_library* library, shv_program program);
SHV_API shv_variant shv_use(shv_library* library, shv_program program, shv_mask mask);
SHV_API shv_variant shv_try_use(shv_library* library, shv_program program, shv_mask mask);
SHV_API shv_variant shv_use_uber(shv_library* library, shv_program program, shv_mask mask);
SHV_API shv_variant shv_find(shv_library* library, shv_program program, shv_mask mask);
SHV_API shv_variant shv_prepare(shv_library* library, shv_program program, shv_mask mask);

/* Null if the variant is linked. */
SHV_API const char* shv_error(shv_variant variant);
SHV_API int shv_pending(shv_variant variant);
SHV_API int shv_is_uber(shv_variant variant);
SHV_API uint32_t shv_id(shv_variant variant);
SHV_API unsigned shv_gl_name(shv_variant variant);

/* `count` is in scalars: 4 for a vec4, 32 for two mat4. Booleans are ints. Each returns 0 if the value does not fit. */
SHV_API int shv_set_float(shv_variant variant, shv_uniform uniform, float value);
SHV_API int shv_set_int(shv_variant variant, shv_uniform uniform, int32_t value);
SHV_API int shv_set_floats(shv_variant variant, shv_uniform uniform, const float* values, size_t count);
SHV_API int shv_set_ints(shv_variant variant, shv_uniform uniform, const int32_t* values, size_t count);
SHV_API int shv_set_uints(shv_variant variant, shv_uniform uniform, const uint32_t* values, size_t count);
SHV_API int shv_set_doubles(shv_variant variant, shv_uniform uniform, const double* values, size_t count);

/* An array from one of its elements on. */
static inline shv_uniform shv_element(shv_uniform array, uint32_t position) {
    array.element = position > UINT32_MAX - array.element ? UINT32_MAX : array.element + position;
    return array;
}

SHV_API shv_program shv_program_named(shv_library* library, const char* name);
SHV_API shv_uniform shv_uniform_named(shv_library* library, const char* name);
/* Returns 0 on failure. */
SHV_API int shv_parse_mask(const shv_library* library, const char* text, shv_mask* mask);
SHV_API int shv_parse_program_mask(const shv_library* library, shv_program program, const char* text, shv_mask* mask);

SHV_API int shv_has(shv_variant variant, shv_uniform uniform);
/* Each gives -1 for what the variant lacks. */
SHV_API int shv_unit(shv_variant variant, shv_uniform sampler);
SHV_API int shv_attribute(shv_variant variant, const char* name);
SHV_API int shv_output(shv_variant variant, const char* name);
SHV_API int shv_block_binding(shv_variant variant, const char* block);
SHV_API int shv_block_size(shv_variant variant, const char* block);
SHV_API int shv_offset(shv_variant variant, const char* block, const char* member);

/* The text of these two is valid until the next call of either on the library. */
SHV_API const char* shv_target(shv_library* library, shv_program program);
SHV_API const char* shv_recorded(shv_library* library);
SHV_API void shv_queue_warm_up(shv_library* library, const char* recorded);
SHV_API size_t shv_warm_up(shv_library* library, uint32_t budget_microseconds);
typedef void (*shv_warm_up_draw)(shv_program program, shv_mask mask, shv_variant variant, void* user);
SHV_API size_t shv_warm_up_with(shv_library* library, uint32_t budget_microseconds, shv_warm_up_draw draw, void* user);

/* Returns 0 on failure, and then nothing has changed. */
SHV_API int shv_reload(shv_library* library, shv_bytes pack);
SHV_API void shv_context_lost(shv_library* library);

/* The library has shv_hold and all of the shv_set functions, for other languages. In C, the commonest try the inline
   part first. */
static inline int shv_detail_try(shv_variant variant, shv_uniform uniform, uint32_t scalar, const void* values,
                                 size_t count) {
    return SHV_DETAIL_LIKELY(variant.program && values && uniform.element == 0 && count <= 16) &&
           shv_detail_set(variant.program, variant.ticket, uniform.index,
                          shv_detail_key(uniform.interface_id, uniform.index, scalar, (uint32_t)count), values,
                          4 * count);
}
static inline int shv_detail_set_floats(shv_variant variant, shv_uniform uniform, const float* values, size_t count) {
    return shv_detail_try(variant, uniform, SHV_DETAIL_FLOAT, values, count) ||
           shv_set_floats(variant, uniform, values, count);
}
static inline int shv_detail_set_ints(shv_variant variant, shv_uniform uniform, const int32_t* values, size_t count) {
    return shv_detail_try(variant, uniform, SHV_DETAIL_INT, values, count) ||
           shv_set_ints(variant, uniform, values, count);
}
static inline int shv_detail_set_float(shv_variant variant, shv_uniform uniform, float value) {
    return shv_detail_set_floats(variant, uniform, &value, 1);
}
static inline int shv_detail_set_int(shv_variant variant, shv_uniform uniform, int32_t value) {
    return shv_detail_set_ints(variant, uniform, &value, 1);
}
static inline shv_values shv_detail_hold(shv_library* library, shv_program program) {
    const shv_values values = {shv_hold(library, program).program, SHV_DETAIL_HELD};
    return values;
}
#define shv_hold(...) shv_detail_hold(__VA_ARGS__)
#define shv_set_floats(...) shv_detail_set_floats(__VA_ARGS__)
#define shv_set_ints(...) shv_detail_set_ints(__VA_ARGS__)
#define shv_set_float(...) shv_detail_set_float(__VA_ARGS__)
#define shv_set_int(...) shv_detail_set_int(__VA_ARGS__)
/* NOLINTEND(modernize-*, readability-identifier-naming) */
