#include <map>
#include <random>

#include "runtime/portable_test.hpp"
#include "shv/cost.hpp"

extern "C" const char* measure_from_c(void* (*loader)(const char*));

namespace shv::testing {
namespace {

using namespace portable;
using programs::paint;
using ::testing::HasSubstr;
using State = CostBenchmark::State;
using Status = EffectCost::Status;

constexpr Mask all_on = WARM | GLOW | IDLE;

/// The times are made up, so the results are known.
class Cost : public PortableTest {
protected:
    template <class Frame>
    std::map<std::string, EffectCost> run(CostOptions options, const Frame& frame, Mask baseline = all_on) {
        CostBenchmark benchmark(library_, paint, std::move(options));
        Mask mask = baseline;
        EXPECT_TRUE(benchmark.start(mask));
        while (benchmark.step(mask)) frame(benchmark, mask);
        EXPECT_EQ(benchmark.error(), "");
        EXPECT_EQ(mask, baseline);
        report_ = benchmark.report();
        std::map<std::string, EffectCost> rows;
        for (const EffectCost& row : report_.effects) rows[row.name] = row;
        return rows;
    }

    static double time_of(Mask mask) { return 10 + ((mask & WARM) != 0 ? 3 : 0) - ((mask & GLOW) != 0 ? 1 : 0); }

    Library library_ = open();
    CostReport report_;
};

TEST_F(Cost, IsTheBaselineLessTheMeanWithoutTheEffect) {
    std::map<Mask, int> frames;
    auto rows = run({.timing = Timing::own}, [&](CostBenchmark& benchmark, Mask mask) {
        const bool is_measuring = benchmark.state() == State::measuring;
        const bool is_warming_up = is_measuring && ++frames[mask] <= 30;
        benchmark.add_time(is_warming_up ? 1000 : time_of(mask));
    });
    EXPECT_EQ(frames, (std::map<Mask, int>{{all_on, 150}, {IDLE, 150}, {WARM | IDLE, 150}, {WARM | GLOW, 150}}));
    EXPECT_DOUBLE_EQ(report_.baseline_ms, 12);
    EXPECT_DOUBLE_EQ(rows["WARM"].cost_ms, 2);
    EXPECT_EQ(rows["WARM"].together_with, "GLOW");
    EXPECT_DOUBLE_EQ(rows["GLOW"].cost_ms, -1);
    EXPECT_EQ(rows["IDLE"].status, Status::noise);
    EXPECT_THAT(report_.table(),
                ::testing::ContainsRegex("LEVEL +OFF\nGLOW +-1.000 .* significant, negative\n.*sum +1.000\n"));
}

TEST_F(Cost, NoiseIsSeldomCalledSignificant) {
    std::mt19937 random(1);  // NOLINT(cert-*)
    for (const unsigned rounds : {1U, 20U}) {
        int false_alarms = 0;
        for (int i = 0; i < 40; ++i) {
            auto rows = run({0, 40, rounds, {}, Timing::own}, [&](CostBenchmark& benchmark, Mask mask) {
                benchmark.add_time(time_of(mask) + static_cast<double>(random() % 1000) / 1000);
            });
            EXPECT_EQ(rows["WARM"].status, Status::significant);
            false_alarms += rows["IDLE"].status == Status::significant ? 1 : 0;
        }
        EXPECT_LE(false_alarms, 2);
    }
}

TEST_F(Cost, DriftPosesAsCostUnlessThePhasesTakeTurns) {
    for (const unsigned rounds : {1U, 20U}) {
        double drift = 0;
        auto rows = run({.rounds = rounds, .timing = Timing::own}, [&](CostBenchmark& benchmark, Mask mask) {
            benchmark.add_time(time_of(mask) + (drift += 0.002));
        });
        EXPECT_EQ(rows["IDLE"].status, rounds == 1 ? Status::significant : Status::noise);
        EXPECT_EQ(report_.table().find("drift") != std::string::npos, rounds == 1);
    }
}

TEST_F(Cost, APassIsTimedOnItsOwn) {
    constexpr Mask bloom = 1;
    double scene = 0;
    auto rows = run(
        {1, 20, 1, {}, Timing::own, {{"bloom", bloom}, {"ui"}, {"rain", 2}}},
        [&](CostBenchmark& benchmark, Mask mask) {
            benchmark.add_time(scene += 1);
            benchmark.add_time(0.5, "ui");
            if ((mask & bloom) != 0) benchmark.add_time(4, "bloom");
        },
        bloom);
    EXPECT_DOUBLE_EQ(rows["bloom"].cost_ms, 4);
    EXPECT_DOUBLE_EQ(rows["ui"].cost_ms, 0.5);
    EXPECT_EQ(rows["rain"].status, Status::off);
    EXPECT_FALSE(report_.was_stable);
}

TEST_F(Cost, FramesDrawnWithTheUberFormDoNotCount) {
    library_.use_uber(paint, 0);
    int frame = 0;
    run({0, 10, 1, std::chrono::seconds(60), Timing::own}, [&](CostBenchmark& benchmark, Mask mask) {
        // Some other material meets a new variant now and then.
        const bool stands_in = benchmark.state() == State::measuring && ++frame % 3 == 0;
        last_ready() = stands_in ? 0 : ~GLuint{0};
        EXPECT_EQ(library_.use(paint, stands_in ? LEVEL("0.4") : mask).is_uber(), stands_in);
        benchmark.add_time(stands_in ? 1000 : time_of(mask));
    });
    EXPECT_DOUBLE_EQ(report_.baseline_ms, 12);
}

TEST_F(Cost, ARunEndsCleanlyHoweverItIsInterrupted) {
    CostBenchmark benchmark(library_, paint, {0, 2, 1, {}, Timing::own});
    Mask mask = all_on;
    const auto run_to_second_phase = [&] {
        ASSERT_TRUE(benchmark.start(mask = all_on));
        while (benchmark.step(mask) && mask == all_on) benchmark.add_time(1);
        ASSERT_EQ(mask, IDLE);
    };
    run_to_second_phase();
    EXPECT_FALSE(benchmark.start(0));
    benchmark.cancel(mask);
    EXPECT_EQ(std::pair(mask, benchmark.state()), std::pair(all_on, State::idle));

    run_to_second_phase();
    EXPECT_FALSE(benchmark.step(mask = WARM));
    EXPECT_EQ(std::pair(mask, benchmark.state()), std::pair(WARM, State::failed));

    run_to_second_phase();
    while (benchmark.step(mask)) {
    }
    EXPECT_THAT(benchmark.error(), HasSubstr("timed out waiting for a timing"));
    EXPECT_EQ(mask, all_on);

    run_to_second_phase();
    ASSERT_TRUE(library_.reload(portable::pack()));
    EXPECT_FALSE(benchmark.step(mask));
    EXPECT_THAT(benchmark.error(), HasSubstr("reloaded"));

    last_ready() = 0;
    benchmark.start(mask = LEVEL("0.2"));
    while (benchmark.step(mask)) benchmark.add_time(1);
    EXPECT_THAT(benchmark.error(), HasSubstr("to link"));
    EXPECT_FALSE(benchmark.start(GLOW));
}

TEST_F(Cost, TheDriversOwnTimersWork) {
    for (const Timing timing : {Timing::automatic, Timing::queries}) {
        run({1, 4, 1, std::chrono::milliseconds(500), timing}, [&](CostBenchmark& benchmark, Mask mask) {
            library_.use(paint, mask);
            benchmark.begin_timer();
            draw();
            benchmark.end_timer();
        });
        EXPECT_GT(report_.baseline_ms, 0);
    }
}

/// Queries that are ready two frames late, and of which every seventh is spoilt and says so.
struct SlowGpu {
    static inline int frame = 0;
    static inline bool is_disjoint = false;
    static inline std::map<GLuint, int> begun;

    static void* load(const char* name) {
        const std::string_view wanted = name;
        const auto begin = [](GLenum, GLuint query) { begun[query] = frame; };
        const auto get = [](GLuint query, GLenum what, GLuint64* value) {
            const bool is_ready = frame >= begun[query] + 2;
            EXPECT_TRUE(is_ready || what == GL_QUERY_RESULT_AVAILABLE) << "this would wait";
            const bool is_spoilt = driver().api == headless::Api::es && begun[query] % 7 == 0;
            *value = what == GL_QUERY_RESULT_AVAILABLE ? GLuint64{is_ready} : is_spoilt ? 999'000'000 : 2'000'000;
        };
        const auto get_integer = [](GLenum what, GLint* value) {
            constexpr GLenum gpu_disjoint = 0x8FBB;
            if (what != gpu_disjoint) return glGetIntegerv(what, value);
            *value = std::exchange(is_disjoint, false) ? 1 : 0;
        };
        if (wanted.starts_with("glBeginQuery")) return reinterpret_cast<void*>(+begin);
        if (wanted.starts_with("glEndQuery"))
            return reinterpret_cast<void*>(+[](GLenum) { is_disjoint |= frame % 7 == 0; });
        if (wanted.starts_with("glGetQueryObject")) return reinterpret_cast<void*>(+get);
        return wanted == "glGetIntegerv" ? reinterpret_cast<void*>(+get_integer) : headless::load_gl_function(name);
    }
};

TEST_F(Cost, QueriesAreNeverAwaitedAndDisjointOnesAreDropped) {
    library_ = std::move(*Library::create(portable::pack(), SlowGpu::load));
    run({.timing = Timing::queries}, [&](CostBenchmark& benchmark, Mask /*mask*/) {
        ++SlowGpu::frame;
        benchmark.begin_timer();
        benchmark.end_timer();
    });
    EXPECT_DOUBLE_EQ(report_.baseline_ms, 2);
    EXPECT_LE(SlowGpu::begun.size(), 3U);
}

TEST_F(Cost, WorksFromC) { EXPECT_STREQ(measure_from_c(loader), nullptr); }

}  // namespace
}  // namespace shv::testing
