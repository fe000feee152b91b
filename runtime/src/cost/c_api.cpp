#include "../c_api.hpp"

#include "shv/cost.h"
#include "shv/cost.hpp"

struct shv_cost {  // NOLINT(readability-identifier-naming)
    shv::CostBenchmark benchmark;
    std::string table;
};

namespace {

using shv::text_of;

constexpr const char* null_cost = "the cost benchmark is null";
bool is_given(const shv_cost* cost) { return shv::is_given(cost, null_cost); }

}  // namespace

shv_cost* shv_cost_create(shv_library* library, shv_program program, const shv_cost_options* options) {
    if (!shv::is_given(library)) return nullptr;
    const shv_cost_options given = options != nullptr ? *options : shv_cost_options{};
    shv::CostOptions converted;
    if (given.warm_up_frames != 0) converted.warm_up_frames = given.warm_up_frames;
    if (given.measured_frames != 0) converted.measured_frames = given.measured_frames;
    if (given.rounds != 0) converted.rounds = given.rounds;
    if (given.timeout_ms != 0) converted.timeout = std::chrono::milliseconds(given.timeout_ms);
    converted.timing = static_cast<shv::Timing>(given.timing);
    for (const shv_pass& pass : shv::elements(given.passes, given.pass_count))
        converted.passes.push_back({std::string(text_of(pass.name)), pass.bits});
    return new shv_cost{{library->library, shv::from_c(program), std::move(converted)}, {}};
}

void shv_cost_destroy(shv_cost* cost) { delete cost; }

int shv_cost_start(shv_cost* cost, shv_mask mask) { return is_given(cost) && cost->benchmark.start(mask) ? 1 : 0; }
int shv_cost_step(shv_cost* cost, shv_mask* mask) { return is_given(cost) && cost->benchmark.step(*mask) ? 1 : 0; }
void shv_cost_cancel(shv_cost* cost, shv_mask* mask) {
    if (is_given(cost)) cost->benchmark.cancel(*mask);
}

void shv_cost_begin_timer(shv_cost* cost, const char* pass) {
    if (is_given(cost)) cost->benchmark.begin_timer(text_of(pass));
}
void shv_cost_end_timer(shv_cost* cost) {
    if (is_given(cost)) cost->benchmark.end_timer();
}
void shv_cost_add_time(shv_cost* cost, double milliseconds, const char* pass) {
    if (is_given(cost)) cost->benchmark.add_time(milliseconds, text_of(pass));
}

shv_cost_state shv_cost_get_state(const shv_cost* cost) {
    return is_given(cost) ? static_cast<shv_cost_state>(cost->benchmark.state()) : SHV_COST_FAILED;
}
double shv_cost_progress(const shv_cost* cost) { return is_given(cost) ? cost->benchmark.progress() : 0; }
const char* shv_cost_error(const shv_cost* cost) {
    return is_given(cost) ? cost->benchmark.error().c_str() : null_cost;
}

double shv_cost_baseline_ms(const shv_cost* cost) { return is_given(cost) ? cost->benchmark.report().baseline_ms : 0; }
const char* shv_cost_table(shv_cost* cost) {
    return is_given(cost) ? (cost->table = cost->benchmark.report().table()).c_str() : "";
}

int shv_cost_effect(const shv_cost* cost, size_t index, shv_effect_cost* effect) {
    if (!is_given(cost)) return 0;
    const std::vector<shv::EffectCost>& effects = cost->benchmark.report().effects;
    if (index >= effects.size()) return 0;
    const shv::EffectCost& row = effects[index];
    *effect = {row.name.c_str(), static_cast<shv_cost_status>(row.status),
               row.cost_ms,      row.stddev_ms,
               row.interval_ms,  row.together_with.c_str()};
    return 1;
}
