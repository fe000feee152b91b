#include <algorithm>
#include <cmath>
#include <numeric>
#include <random>

#include "plan.hpp"
#include "statistics.hpp"
#include "timers.hpp"

namespace shv {

using detail::Rounds;
using Clock = std::chrono::steady_clock;

class CostBenchmark::Run {
public:
    Run(detail::LibraryState& library, Program program, CostOptions options)
        : library_(library), program_(program), options_(std::move(options)) {
        options_.measured_frames = std::max(options_.measured_frames, 2U);
        options_.rounds = std::clamp(options_.rounds, 1U, options_.measured_frames);
    }

    [[nodiscard]] bool is_running() const { return state == State::stabilising || state == State::measuring; }

    bool start(Mask mask) {
        if (is_running()) {
            error = "a run is already under way";
            return false;
        }
        const detail::ProgramState& program = library_.program(program_);
        if (const Variant variant = prepare(mask); program_ && !variant && !variant.pending())
            return fail(variant.error());
        timers.emplace(library_, options_.timing, options_.passes.size() + 1);
        if (!timers->work()) return fail("this driver has no timer queries");
        trials_ = detail::plan_trials(library_.pack->reader, program_ ? &program.editions->main : nullptr,
                                      options_.passes, mask);
        lay_out_phases(mask);
        drawn_ = mask;
        epoch_ = {library_.reloads, library_.contexts_lost};
        settling_.clear();
        began_at_ = advanced_at_ = Clock::now();
        turn_ = linked_ = idle_frames_ = 0;
        tag_.reset();
        error.clear();
        report = {0, 0, true, options_.rounds > 1};
        state = State::stabilising;
        return true;
    }

    bool step(Mask& mask) {
        if (!is_running()) return false;
        if (mask != drawn_) return fail("something else changed the mask during the run");
        mask = phases_[0].mask;
        if (epoch_ != std::pair(library_.reloads, library_.contexts_lost))
            return fail("the shaders were reloaded, or the context was lost, during the run");
        timers->end_frame(library_.fallback_uses == fallback_uses_ ? tag_ : std::nullopt);
        fallback_uses_ = library_.fallback_uses;
        for (const detail::FrameTimes& frame : timers->collect()) take(frame);
        if (state == State::stabilising) stabilise();
        if (!is_running()) return false;
        if (state == State::measuring && turn_ == turns_.size()) return finish();
        // One slow frame is no reason to give up.
        if (++idle_frames_ > 8 && Clock::now() - advanced_at_ > options_.timeout) {
            return fail(linked_ < phases_.size() ? "timed out waiting for the driver to link a variant"
                                                 : "timed out waiting for a timing; are the timers around the draws?");
        }
        tag_ = state == State::measuring ? turn_ : turns_.size();
        if (state == State::measuring) mask = phases_[turns_[turn_].phase].mask;
        drawn_ = mask;
        return true;
    }

    void cancel(Mask& mask) {
        if (!is_running()) return;
        if (mask == drawn_) mask = phases_[0].mask;
        timers.reset();
        state = State::idle;
    }

    /// Nothing outside a run, and for an unknown pass.
    std::optional<std::size_t> timer_named(std::string_view name) {
        if (!is_running()) return {};
        const auto pass = std::find_if(options_.passes.begin(), options_.passes.end(),
                                       [&](const Pass& each) { return each.name == name; });
        if (pass != options_.passes.end()) return pass - options_.passes.begin() + 1;
        if (name.empty()) return 0;
        library_.report_once("the cost benchmark has no pass '" + std::string(name) + "'");
        return {};
    }

    [[nodiscard]] double progress() const {
        return state == State::done        ? 1
               : state == State::measuring ? static_cast<double>(turn_) / static_cast<double>(turns_.size())
                                           : 0;
    }

    State state = State::idle;
    std::string error;
    CostReport report;
    std::optional<detail::Timers> timers;

private:
    struct Phase {
        Mask mask;
        std::vector<Rounds> by_timer;  // the first has whole frames
    };

    struct Turn {
        std::size_t phase;
        std::size_t round;
        unsigned to_skip;
    };

    bool fail(std::string why) {
        timers.reset();
        error = std::move(why);
        state = State::failed;
        return false;
    }

    Variant prepare(Mask mask) { return detail::prepare(library_, program_, mask); }

    void lay_out_phases(Mask baseline) {
        const std::vector<Rounds> empty(options_.passes.size() + 1, Rounds(options_.rounds));
        phases_ = {{baseline, empty}};
        for (const detail::Trial& trial : trials_) {
            if (trial.mask) phases_.push_back({*trial.mask, empty});
        }
        std::vector<std::size_t> order(phases_.size());
        std::iota(order.begin(), order.end(), 0);
        turns_.clear();
        // A new order in each round keeps anything periodic from always hitting the same phase.
        std::minstd_rand random;  // NOLINT(cert-*): the same order in every run is wanted
        constexpr unsigned after_a_switch = 3;
        for (std::size_t round = 0; round < options_.rounds; ++round) {
            const unsigned to_skip =
                round == 0 ? options_.warm_up_frames : std::min(options_.warm_up_frames, after_a_switch);
            for (const std::size_t phase : order) turns_.push_back({phase, round, to_skip});
            std::shuffle(order.begin(), order.end(), random);
        }
    }

    void note_progress() {
        advanced_at_ = Clock::now();
        idle_frames_ = 0;
    }

    void take(const detail::FrameTimes& frame) {
        const double total = std::accumulate(frame.by_timer.begin(), frame.by_timer.end(), 0.0);
        if (linked_ == phases_.size()) note_progress();
        if (state == State::stabilising) return settling_.push_back(total);
        if (frame.tag != turn_ || turn_ == turns_.size()) return;
        Turn& turn = turns_[turn_];
        if (turn.to_skip > 0) {
            --turn.to_skip;
            return;
        }
        std::vector<Rounds>& by_timer = phases_[turn.phase].by_timer;
        for (std::size_t timer = 0; timer < by_timer.size(); ++timer)
            by_timer[timer][turn.round].push_back(timer == 0 ? total : frame.by_timer[timer]);
        if (by_timer[0][turn.round].size() * options_.rounds >= options_.measured_frames) ++turn_;
    }

    /// Links every phase's variant, and waits until ten frames take as long as the ten before them.
    void stabilise() {
        for (; linked_ < phases_.size(); ++linked_, note_progress()) {
            if (!program_) continue;
            const Variant variant = prepare(phases_[linked_].mask);
            if (variant.pending()) return;
            if (!variant) return static_cast<void>(fail(variant.error()));
        }
        constexpr std::size_t window = 10;
        const auto mean_before = [&](std::size_t end) {
            return detail::spread_of(std::span(settling_).last(end).first(window)).mean;
        };
        report.was_stable = settling_.size() >= 2 * window &&
                            std::abs(mean_before(window) - mean_before(2 * window)) <= 0.05 * mean_before(window);
        if (report.was_stable || (!settling_.empty() && Clock::now() - began_at_ > options_.timeout))
            state = State::measuring;
    }

    bool finish() {
        const detail::Spread baseline = detail::spread_of(phases_[0].by_timer[0]);
        report.baseline_ms = baseline.mean;
        report.baseline_stddev_ms = baseline.deviation;
        auto phase = phases_.begin();
        for (detail::Trial& trial : trials_) {
            EffectCost& row = report.effects.emplace_back(std::move(trial.row));
            if (row.status != EffectCost::Status::noise) continue;
            const Rounds& with = phases_[0].by_timer[trial.timer];
            const Rounds without = trial.mask ? (++phase)->by_timer[trial.timer]
                                              : Rounds(with.size(), std::vector<double>(with[0].size()));
            row.cost_ms = detail::spread_of(with).mean - detail::spread_of(without).mean;
            row.stddev_ms = detail::spread_of(trial.timer == 0 ? without : with).deviation;
            row.interval_ms = detail::interval_between(with, without);
            if (std::abs(row.cost_ms) > row.interval_ms + 1e-9) row.status = EffectCost::Status::significant;
        }
        timers.reset();
        error.clear();
        state = State::done;
        return false;
    }

    detail::LibraryState& library_;
    Program program_;
    CostOptions options_;
    std::vector<detail::Trial> trials_;
    std::vector<Phase> phases_;  // the baseline, then one for each trial that has a mask
    std::vector<Turn> turns_;
    std::size_t turn_ = 0;
    std::size_t linked_ = 0;          // how many of the phases' variants are
    std::optional<std::size_t> tag_;  // of the frame being drawn
    Mask drawn_ = 0;
    std::pair<std::uint32_t, std::uint32_t> epoch_;
    std::uint64_t fallback_uses_ = 0;
    std::vector<double> settling_;
    Clock::time_point began_at_;
    Clock::time_point advanced_at_;
    std::size_t idle_frames_ = 0;
};

CostBenchmark::CostBenchmark(Library& library, Program program, CostOptions options)
    : run_(std::make_unique<Run>(Access::state(library), program, std::move(options))) {}
CostBenchmark::CostBenchmark(CostBenchmark&& other) noexcept = default;
CostBenchmark& CostBenchmark::operator=(CostBenchmark&& other) noexcept = default;
CostBenchmark::~CostBenchmark() = default;

bool CostBenchmark::start(Mask mask) { return run_->start(mask); }
bool CostBenchmark::step(Mask& mask) { return run_->step(mask); }
void CostBenchmark::cancel(Mask& mask) { run_->cancel(mask); }

void CostBenchmark::begin_timer(std::string_view pass) {
    if (const auto timer = run_->timer_named(pass)) run_->timers->begin(*timer);
}

void CostBenchmark::end_timer() {
    if (run_->timers) run_->timers->end();
}

void CostBenchmark::add_time(double milliseconds, std::string_view pass) {
    if (const auto timer = run_->timer_named(pass)) run_->timers->add(*timer, milliseconds);
}

CostBenchmark::State CostBenchmark::state() const { return run_->state; }
double CostBenchmark::progress() const { return run_->progress(); }
const std::string& CostBenchmark::error() const { return run_->error; }
const CostReport& CostBenchmark::report() const { return run_->report; }

}  // namespace shv
