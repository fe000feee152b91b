#include "plan.hpp"

#include <algorithm>

namespace shv::detail {
namespace {

using Status = EffectCost::Status;

class Planner {
public:
    Planner(const pack::Reader& reader, const pack::Edition* edition, Mask baseline)
        : reader_(reader), edition_(edition), baseline_(baseline) {
        if (edition == nullptr) return;
        for (const pack::Effect effect : reader[edition->effects]) {
            if ((effect.mask() & baseline) != 0) active_.push_back(effect);
        }
    }

    [[nodiscard]] Trial trial(std::string name, Mask bits, std::size_t timer) const {
        Trial result{{std::move(name)}, {}, timer};
        if (bits != 0 && (bits & baseline_) == 0) return result;
        if (bits != 0) result.mask = without(bits);
        result.row.status = bits == 0 || result.mask ? Status::noise : Status::required;
        for (const pack::Effect& effect : active_) {
            if (!result.mask || (effect.mask() & (bits | *result.mask)) != 0) continue;
            result.row.together_with.append(result.row.together_with.empty() ? "" : ", ").append(reader_[effect.name]);
        }
        return result;
    }

private:
    /// Other programs draw with the mask too, so it must not break even a rule that this one ignores.
    [[nodiscard]] bool is_allowed(Mask mask) const {
        if (edition_ == nullptr) return true;
        for (const pack::Expression rule : reader_[edition_->rules]) {
            if (!reader_.holds(rule.holds, mask) && reader_.holds(rule.holds, baseline_)) return false;
        }
        return reader_.holds(edition_->legal, mask);
    }

    [[nodiscard]] std::optional<Mask> also_without(Mask mask, std::size_t count, std::size_t from) const {
        if (count == 0) return is_allowed(mask) ? std::optional(mask) : std::nullopt;
        for (std::size_t i = from; i < active_.size(); ++i) {
            if (const auto found = also_without(mask & ~active_[i].mask(), count - 1, i + 1)) return found;
        }
        return {};
    }

    /// Turns off as few other effects as it can: up to three by trying all, and past that all that cannot come back.
    [[nodiscard]] std::optional<Mask> without(Mask bits) const {
        for (std::size_t count = 0; count <= 3; ++count) {
            if (const auto found = also_without(baseline_ & ~bits, count, 0)) return found;
        }
        Mask mask = baseline_ & ~bits;
        for (const pack::Effect& effect : active_) mask &= ~effect.mask();
        for (std::size_t pass = 0; pass < active_.size(); ++pass) {
            for (const pack::Effect& effect : active_) {
                if (const Mask more = mask | (baseline_ & effect.mask() & ~bits); is_allowed(more)) mask = more;
            }
        }
        return is_allowed(mask) ? std::optional(mask) : std::nullopt;
    }

    const pack::Reader& reader_;
    const pack::Edition* edition_;
    Mask baseline_;
    std::vector<pack::Effect> active_;
};

}  // namespace

std::vector<Trial> plan_trials(const pack::Reader& reader, const pack::Edition* edition, std::span<const Pass> passes,
                               Mask baseline) {
    const Planner planner(reader, edition, baseline);
    std::vector<Trial> trials;
    for (const pack::Effect effect : reader[edition != nullptr ? edition->effects : pack::Range<pack::Effect>()]) {
        if (std::none_of(passes.begin(), passes.end(),
                         [&](const Pass& pass) { return (pass.bits & effect.mask()) != 0; }))
            trials.push_back(planner.trial(std::string(reader[effect.name]), effect.mask(), 0));
    }
    for (std::size_t i = 0; i < passes.size(); ++i)
        trials.push_back(planner.trial(passes[i].name, passes[i].bits, i + 1));
    return trials;
}

}  // namespace shv::detail
