#include <string.h>

#include "fixture.h"
#include "portable.h"
#include "shv/cost.h"

#define CHECK(condition) \
    if (!(condition)) return #condition

static void count_report(const char* message, void* count) { *(int*)count += message != NULL; }

static void note_variant(shv_program program, shv_mask mask, shv_variant variant, void* id) {
    *(unsigned*)id = program.interface_id != 0 && mask != 0 ? shv_id(variant) : 0;
}

static const char* check_library(shv_library* library, shv_program program, int (*draw_red)(void), const int* reports) {
    const float turn[4] = {1, 0, 0, 1};
    const float steps[2] = {0.2F, 0.4F};
    shv_mask mask = 0;
    CHECK(shv_parse_mask(library, "TINT,LEVEL=3", &mask) && mask == (fixture_TINT | fixture_LEVEL_3));
    CHECK(!shv_parse_mask(library, "TNIT", &mask) && strstr(shv_last_error(), "TNIT"));
    CHECK(strstr(shv_error(shv_use(library, program, fixture_LAMPS)), "breaks the rule"));
    CHECK(shv_program_named(library, "types").index == fixture_program_types.index);

    while (shv_pending(shv_prepare(library, program, mask))) {
    }
    const shv_variant variant = shv_try_use(library, program, mask);
    CHECK(shv_error(variant) == NULL && shv_gl_name(variant) != 0);
    CHECK(shv_id(variant) == shv_id(shv_find(library, program, mask)));
    CHECK(shv_has(variant, fixture_uniform_u_tint) && !shv_has(variant, fixture_uniform_u_lamps_1_on));
    CHECK(shv_unit(variant, fixture_uniform_u_second) == 1 && shv_attribute(variant, "position") == 0);
    CHECK(shv_block_size(variant, "Extra") == (shv_output(variant, "colour") == 0 ? 32 : -1));
    CHECK(shv_offset(variant, "Extra", "extra") == (shv_block_binding(variant, "Extra") == 1 ? 16 : -1));
    CHECK(shv_set_floats(variant, fixture_uniform_u_turn, turn, 4));
    CHECK(shv_set_floats(variant, shv_element(fixture_uniform_u_steps, 1), steps, 2));
    CHECK(shv_set_float(variant, shv_uniform_named(library, "u_steps"), 0.2F));
    CHECK(shv_set_int(variant, fixture_uniform_u_lamps_1_on, 1));
    CHECK(draw_red() == 204);
    CHECK(*reports == 0 && !shv_set_int(variant, fixture_uniform_u_tint, 1) && *reports == 1);

    const shv_values held = shv_hold(library, program);
    CHECK(shv_set_float(held, fixture_uniform_u_steps, 0.4F) && draw_red() == 204);
    CHECK(shv_error(held) != NULL && shv_unit(held, fixture_uniform_u_second) == -1);
    CHECK(shv_error(shv_use(library, program, mask)) == NULL && draw_red() == 255);
    CHECK((shv_set_float)(variant, fixture_uniform_u_steps, 0.2F) && draw_red() == 204);

    unsigned warmed = 0;
    shv_queue_warm_up(library, shv_recorded(library));
    CHECK(shv_warm_up_with(library, 1000000, note_variant, &warmed) == 0 && warmed == shv_id(variant));
    shv_queue_warm_up(library, shv_recorded(library));
    CHECK(shv_warm_up(library, 1000000) == 0 && shv_reload(library, fixture_pack()));
    shv_context_lost(library);
    CHECK(shv_error(shv_use(library, program, mask)) == NULL && draw_red() == 204);
    return NULL;
}

/* Returns the first check that fails. */
const char* use_from_c(shv_loader loader, const char* program, int (*draw_red)(void)) {
    int reports = 0;
    const shv_options options = {.on_error = count_report, .user = &reports};
    const shv_bytes nothing = {"", 0};
    CHECK(shv_create(nothing, loader, NULL) == NULL && strstr(shv_last_error(), "too short"));
    shv_library* library = shv_create(fixture_pack(), loader, &options);
    CHECK(library != NULL);
    const char* failed = check_library(library, shv_program_named(library, program), draw_red, &reports);
    shv_destroy(library);
    return failed;
}

static const char* check_zeros(shv_library* library, const int* reports) {
    const shv_variant variant = {0};
    const shv_uniform uniform = {0};
    const shv_program program = {0};
    const double number = 1;
    CHECK(strstr(shv_error(variant), "all zero") && !shv_pending(variant) && !shv_is_uber(variant));
    CHECK(shv_id(variant) == 0 && shv_gl_name(variant) == 0 && !shv_has(variant, fixture_uniform_u_tint));
    CHECK(!shv_set_float(variant, fixture_uniform_u_tint, 1) && !shv_set_doubles(variant, uniform, &number, 1));
    CHECK(shv_unit(variant, uniform) == -1 && shv_attribute(variant, "a") == -1 && shv_output(variant, "a") == -1);
    CHECK(shv_block_size(variant, "a") == -1 && shv_block_binding(variant, "a") == -1 &&
          shv_offset(variant, "a", "b") == -1);
    CHECK(shv_error(shv_use(NULL, fixture_program_v330, 0)) && !shv_set_int(shv_hold(NULL, program), uniform, 1));
    CHECK(!shv_reload(NULL, fixture_pack()) && shv_warm_up(NULL, 1) == 0 &&
          strstr(shv_last_error(), "library is null"));
    CHECK(!shv_cost_create(NULL, program, NULL) && !shv_cost_start(NULL, 0) &&
          shv_cost_get_state(NULL) == SHV_COST_FAILED);

    const shv_values held = shv_hold(library, fixture_program_v330);
    CHECK(strstr(shv_error(shv_use(library, program, 0)), "no such program") && *reports == 0);
    CHECK(!shv_set_floats(held, fixture_uniform_u_tint, NULL, 1) && strstr(shv_last_error(), "values are null"));
    CHECK(!shv_set_float(held, uniform, 1) && *reports == 1);
    CHECK(!shv_set_float(held, portable_uniform_sample, 1) && *reports == 2);
    CHECK(!shv_set_float(held, shv_element(fixture_uniform_u_steps, 3), 1) && *reports == 3);
    CHECK(!shv_set_float(shv_hold(library, program), fixture_uniform_u_tint, 1) && *reports == 4);
    return NULL;
}

const char* misuse_from_c(shv_loader loader) {
    int reports = 0;
    shv_library* library =
        shv_create(fixture_pack(), loader, &(shv_options){.on_error = count_report, .user = &reports});
    const char* failed = check_zeros(library, &reports);
    shv_destroy(library);
    return failed;
}

static const char* check_cost(shv_cost* cost) {
    shv_mask mask = portable_WARM;
    shv_effect_cost row;
    CHECK(shv_cost_start(cost, mask) && !shv_cost_start(cost, mask) && strstr(shv_cost_error(cost), "under way"));
    shv_cost_cancel(cost, &mask);
    CHECK(shv_cost_get_state(cost) == SHV_COST_IDLE && shv_cost_start(cost, mask));
    while (shv_cost_step(cost, &mask)) {
        shv_cost_begin_timer(cost, NULL);
        shv_cost_end_timer(cost);
        shv_cost_add_time(cost, mask == 0 ? 1 : 3, NULL);
        shv_cost_add_time(cost, 5, "ui");
    }
    CHECK(shv_cost_get_state(cost) == SHV_COST_DONE && shv_cost_progress(cost) == 1 && shv_cost_baseline_ms(cost) == 8);
    CHECK(shv_cost_effect(cost, 0, &row) && row.cost_ms == 2 && row.status == SHV_EFFECT_SIGNIFICANT);
    CHECK(shv_cost_effect(cost, 4, &row) && strcmp(row.name, "ui") == 0 && !shv_cost_effect(cost, 5, &row));
    CHECK(strstr(shv_cost_table(cost), "OFF"));
    return NULL;
}

static const char* check_editions(shv_library* library) {
    shv_mask mask = 0;
    CHECK(shv_parse_program_mask(library, portable_program_paint, "WARM", &mask) && mask == portable_WARM);
    const shv_variant uber = shv_use_uber(library, portable_program_paint, mask);
    CHECK(shv_is_uber(uber) && shv_has(uber, shv_element(portable_uniform_ramp_steps, 2)));
    CHECK(strlen(shv_target(library, portable_program_paint)) >= 3);
    return NULL;
}

const char* measure_from_c(shv_loader loader) {
    const shv_define count = {"COUNT", 3};
    const shv_pass ui = {"ui", 0};
    const float pixel[2] = {0.5F, -0.5F};
    shv_constant constant = {"PIXEL", 1, pixel, NULL};
    const shv_options options = {.defines = &count, .define_count = 1, .constants = &constant, .constant_count = 1};
    CHECK(shv_create(portable_pack(), loader, &options) == NULL && strstr(shv_last_error(), "must be of type vec2"));
    constant.count = 2;
    shv_library* library = shv_create(portable_pack(), loader, &options);
    CHECK(library != NULL);
    shv_cost* cost = shv_cost_create(library, portable_program_paint,
                                     &(shv_cost_options){.timing = SHV_TIMING_OWN, .passes = &ui, .pass_count = 1});
    const char* failed = check_cost(cost);
    if (failed == NULL) failed = check_editions(library);
    shv_cost_destroy(cost);
    shv_destroy(library);
    return failed;
}
