#include <algorithm>
#include <cstdio>

#include "shv/cost.hpp"

namespace shv {
namespace {

using Status = EffectCost::Status;

bool is_measured(const EffectCost& effect) {
    return effect.status == Status::noise || effect.status == Status::significant;
}
bool is_negative(const EffectCost& effect) { return effect.status == Status::significant && effect.cost_ms < 0; }

std::string padded(std::string text, std::size_t width) {
    text.resize(std::max(width, text.size()), ' ');
    return text;
}

std::string number(double milliseconds, int width = 11) {
    std::array<char, 32> digits{};
    std::snprintf(digits.data(), digits.size(), "%*.3f", width, milliseconds);
    return digits.data();
}

std::string status_of(const EffectCost& effect) {
    if (effect.status == Status::off) return "OFF";
    if (effect.status == Status::required) return "the rules do not let it be off";
    return (effect.status == Status::noise ? "noise"
            : is_negative(effect)          ? "significant, negative"
                                           : "significant") +
           (effect.together_with.empty() ? "" : "; includes " + effect.together_with + ", which a rule ties to it");
}

}  // namespace

std::string CostReport::table() const {
    std::size_t width = 8;
    for (const EffectCost& effect : effects) width = std::max(width, effect.name.size());
    std::string text = padded("effect", width) + "    cost ms     +/- ms  deviation  status\n";
    double sum = 0;
    for (const EffectCost& effect : effects) {
        text += padded(effect.name, width);
        text += is_measured(effect) ? number(effect.cost_ms) + number(effect.interval_ms) + number(effect.stddev_ms)
                                    : padded("", 33);
        text += "  " + status_of(effect) + '\n';
        sum += effect.cost_ms;
    }
    text += padded("sum", width) + number(sum) + '\n';
    text += padded("baseline", width) + number(baseline_ms) + number(baseline_stddev_ms, 22) + "\n\n";
    text +=
        "A cost is the baseline less the mean frame without the effect. It is significant if it is larger than its "
        "+/-,\n"
        "the 99% confidence interval. Otherwise it is noise: this run cannot tell it from zero. The deviation is that\n"
        "of single frames. A negative cost means that frames were slower without the effect: if it is significant, "
        "the\n"
        "effect saves work, as a discard does, or the driver compiles the other variant worse. Costs do not add up to\n"
        "the baseline: effects share work and hide each other's waits, and some work is done with all of them off.\n";
    if (!was_interleaved)
        text += "The phases ran one after another, so drift can pose as cost; more rounds rule that out.\n";
    if (!was_stable) text += "The timings had not settled when the run began.\n";
    return text;
}

}  // namespace shv
