#include "frames.h"

void submit_from_c(shv_library* library, const struct Draw* draws, size_t count) {
    for (const struct Draw* draw = draws; draw != draws + count; ++draw) {
        const shv_values values = shv_hold(library, timed_program_material);
        shv_set_floats(values, timed_uniform_u_model, draw->own_matrix, 16);
        shv_set_floats(values, timed_uniform_u_view_projection, draw->shared_matrix, 16);
        shv_set_floats(values, timed_uniform_u_color, draw->own, 4);
        shv_set_floats(values, timed_uniform_u_emissive, draw->own, 4);
        shv_set_floats(values, timed_uniform_u_light_direction, draw->shared, 4);
        shv_set_floats(values, timed_uniform_u_light_color, draw->shared, 4);
        shv_set_float(values, timed_uniform_u_roughness, draw->own[0]);
        shv_set_float(values, timed_uniform_u_time, draw->own[0]);
        shv_use(library, timed_program_material, draw->mask);
    }
}
