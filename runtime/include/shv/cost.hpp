// Measures what each effect costs in the running game. docs/effect-cost.md shows the loop and explains the table.
#pragma once

#include "shv/shv.hpp"

namespace shv {

enum class Timing : std::uint8_t {
    automatic,  ///< `queries` where the driver has sound ones, else `finish`
    queries,    ///< GL's timer queries, which never make a frame wait
    finish,     ///< the clock, between two waits for the GPU
    own,        ///< what the game passes to `add_time`
};

/// An effect that is a whole pass, with a timer of its name.
struct Pass {
    std::string name;
    /// The bits that make the game draw it. With none, it is timed but never turned off.
    Mask bits = 0;
};

struct CostOptions {
    /// For each phase: the baseline, and one for each effect that is on.
    unsigned warm_up_frames = 30;
    unsigned measured_frames = 120;
    /// With more than one, the phases take turns in that many rounds, so that drift hits them all alike.
    unsigned rounds = 1;
    /// The longest wait for timings to settle, for a variant to link, and for the next timing to arrive.
    std::chrono::milliseconds timeout{2000};
    Timing timing = Timing::automatic;
    std::vector<Pass> passes{};
};

struct EffectCost {
    enum class Status : std::uint8_t {
        off,          ///< it was not on, so it was not measured
        required,     ///< the rules do not let it be off
        noise,        ///< the interval includes 0
        significant,  ///< the cost is real, and negative if the frame was slower without it
    };

    std::string name;
    Status status = Status::off;
    double cost_ms = 0;
    /// Of single frames without it.
    double stddev_ms = 0;
    /// Half the width of the cost's 99% confidence interval.
    double interval_ms = 0;
    /// Effects that a rule made go off with it, and whose cost it includes. Separated by commas.
    std::string together_with{};
};

struct CostReport {
    double baseline_ms = 0;
    double baseline_stddev_ms = 0;
    bool was_stable = true;
    bool was_interleaved = false;
    std::vector<EffectCost> effects{};

    /// With an explanation of what is in it.
    [[nodiscard]] std::string table() const;
};

/// It belongs to the library's context and thread, and must be destroyed before the library.
class CostBenchmark {
public:
    enum class State : std::uint8_t { idle, stabilising, measuring, done, failed };

    /// Measures the effects of `program`, and the passes. For passes alone, give `Program{}`.
    CostBenchmark(Library& library, Program program, CostOptions options = {});
    CostBenchmark(CostBenchmark&& other) noexcept;
    CostBenchmark& operator=(CostBenchmark&& other) noexcept;
    ~CostBenchmark();

    /// `mask` is the baseline. Returns false if it is no variant or a run is under way; `error` then says which.
    bool start(Mask mask);

    /// Call it once a frame, before drawing. It sets `mask` to what to draw, and at the end back to the baseline. If
    /// anything else has changed the mask, the run fails and that change stays. Returns whether it is still running.
    bool step(Mask& mask);

    /// Ends a run and restores the mask.
    void cancel(Mask& mask);

    /// Put these around the draws, or with a pass's name around that pass. They do not nest, and a frame's time is
    /// the sum of all. Outside a run they do nothing.
    void begin_timer(std::string_view pass = {});
    void end_timer();
    /// For `Timing::own`: time spent on what was drawn since the last `step`. Warm-up frames cover a few frames' lag.
    void add_time(double milliseconds, std::string_view pass = {});

    [[nodiscard]] State state() const;
    /// From 0 to 1.
    [[nodiscard]] double progress() const;
    [[nodiscard]] const std::string& error() const;
    /// Once the state is `done`.
    [[nodiscard]] const CostReport& report() const;

private:
    class Run;
    std::unique_ptr<Run> run_;
};

}  // namespace shv
