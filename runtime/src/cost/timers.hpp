#pragma once

#include "../state.hpp"
#include "shv/cost.hpp"

namespace shv::detail {

/// What each timer read in one frame, in milliseconds.
struct FrameTimes {
    std::size_t tag = 0;
    std::vector<double> by_timer;
};

/// Times frames without waiting for the GPU: their queries stay in flight until the driver has the results.
class Timers {
public:
    Timers(const LibraryState& library, Timing timing, std::size_t count);
    Timers(const Timers&) = delete;
    Timers& operator=(const Timers&) = delete;
    ~Timers();

    /// False if queries were asked for and the driver has none.
    [[nodiscard]] bool work() const { return timing_ != Timing::queries || BeginQuery != nullptr; }

    void begin(std::size_t timer);
    void end();
    void add(std::size_t timer, double milliseconds);

    /// Closes the frame; without a tag, its times are thrown away.
    void end_frame(std::optional<std::size_t> tag);
    /// The frames whose times have all arrived since the last call.
    std::vector<FrameTimes> collect();

private:
    struct Frame {
        std::optional<std::size_t> tag;
        std::vector<double> by_timer;
        std::vector<std::pair<std::size_t, gl::Name>> queries;
    };

    bool load_queries();
    void wait_for_gpu() const;
    [[nodiscard]] bool has_arrived(const Frame& frame) const;

    const LibraryState& library_;
    std::uint32_t contexts_lost_;
    Timing timing_;
    std::size_t count_;
    Frame frame_;
    std::deque<Frame> in_flight_;
    std::vector<gl::Name> idle_queries_;
    std::vector<gl::Name> all_queries_;
    std::optional<std::size_t> open_;
    std::chrono::steady_clock::time_point opened_at_;

    void(SHV_GL_CALL* Finish)() = nullptr;
    void(SHV_GL_CALL* GenQueries)(int, gl::Name*) = nullptr;
    void(SHV_GL_CALL* DeleteQueries)(int, const gl::Name*) = nullptr;
    void(SHV_GL_CALL* BeginQuery)(gl::Enum, gl::Name) = nullptr;
    void(SHV_GL_CALL* EndQuery)(gl::Enum) = nullptr;
    void(SHV_GL_CALL* GetQueryObjectui64v)(gl::Name, gl::Enum, std::uint64_t*) = nullptr;
};

}  // namespace shv::detail
