#include "timers.hpp"

#include <algorithm>

namespace shv::detail {
namespace {

constexpr gl::Enum time_elapsed = 0x88BF;
constexpr gl::Enum query_result = 0x8866;
constexpr gl::Enum query_result_available = 0x8867;
constexpr gl::Enum gpu_disjoint = 0x8FBB;
/// Two sets of queries take turns on most drivers. One that runs further ahead gets more, up to this many.
constexpr std::size_t most_in_flight = 8;

}  // namespace

Timers::Timers(const LibraryState& library, Timing timing, std::size_t count)
    : library_(library), contexts_lost_(library.contexts_lost), timing_(timing), count_(count) {
    Finish = reinterpret_cast<decltype(Finish)>(library.gl.loader("glFinish"));
    // llvmpipe's queries cover one tile of the picture.
    const bool is_software = library.gl.identity.find("llvmpipe") != std::string::npos;
    if (timing == Timing::automatic) timing_ = !is_software && load_queries() ? Timing::queries : Timing::finish;
    if (timing == Timing::queries) load_queries();
}

Timers::~Timers() {
    if (all_queries_.empty() || library_.contexts_lost != contexts_lost_) return;
    end();
    DeleteQueries(static_cast<int>(all_queries_.size()), all_queries_.data());
}

bool Timers::load_queries() {
    const Gl& gl = library_.gl;
    if (gl.es ? !gl.has_extensions("GL_EXT_disjoint_timer_query")
              : gl.version < 330 && !gl.has_extensions("GL_ARB_timer_query"))
        return false;
    const auto load = [&]<class Function>(Function& function, const std::string& name) {
        function = reinterpret_cast<Function>(gl.loader((name + (gl.es ? "EXT" : "")).c_str()));
        return function != nullptr;
    };
    return load(GenQueries, "glGenQueries") && load(DeleteQueries, "glDeleteQueries") && load(EndQuery, "glEndQuery") &&
           load(GetQueryObjectui64v, "glGetQueryObjectui64v") && load(BeginQuery, "glBeginQuery");
}

void Timers::begin(std::size_t timer) {
    end();
    if (timing_ == Timing::own || in_flight_.size() >= most_in_flight) return;
    open_ = timer;
    if (timing_ == Timing::finish) {
        Finish();
        opened_at_ = std::chrono::steady_clock::now();
        return;
    }
    if (idle_queries_.empty()) {
        GenQueries(1, &all_queries_.emplace_back());
        idle_queries_.push_back(all_queries_.back());
    }
    frame_.by_timer.resize(count_);
    frame_.queries.emplace_back(timer, idle_queries_.back());
    idle_queries_.pop_back();
    BeginQuery(time_elapsed, frame_.queries.back().second);
}

void Timers::end() {
    const std::optional<std::size_t> timer = std::exchange(open_, {});
    if (!timer) return;
    if (timing_ == Timing::queries) return EndQuery(time_elapsed);
    Finish();
    add(*timer, std::chrono::duration<double, std::milli>(std::chrono::steady_clock::now() - opened_at_).count());
}

void Timers::add(std::size_t timer, double milliseconds) {
    frame_.by_timer.resize(count_);
    frame_.by_timer[timer] += milliseconds;
}

void Timers::end_frame(std::optional<std::size_t> tag) {
    end();
    frame_.tag = tag;
    if (!frame_.by_timer.empty()) in_flight_.push_back(std::move(frame_));
    frame_ = {};
}

bool Timers::has_arrived(const Frame& frame) const {
    return std::all_of(frame.queries.begin(), frame.queries.end(), [&](const auto& entry) {
        std::uint64_t available = 0;
        GetQueryObjectui64v(entry.second, query_result_available, &available);
        return available != 0;
    });
}

std::vector<FrameTimes> Timers::collect() {
    std::vector<FrameTimes> arrived;
    for (; !in_flight_.empty() && has_arrived(in_flight_.front()); in_flight_.pop_front()) {
        Frame& frame = in_flight_.front();
        for (const auto& [timer, query] : frame.queries) {
            std::uint64_t nanoseconds = 0;
            GetQueryObjectui64v(query, query_result, &nanoseconds);
            frame.by_timer[timer] += static_cast<double>(nanoseconds) * 1e-6;
            idle_queries_.push_back(query);
        }
        if (frame.tag) arrived.push_back({*frame.tag, std::move(frame.by_timer)});
    }
    // The GPU has changed its clock or been interrupted, which spoils every query that was open or under way.
    int disjoint = 0;
    if (timing_ == Timing::queries && library_.gl.es) library_.gl.GetIntegerv(gpu_disjoint, &disjoint);
    if (disjoint == 0) return arrived;
    for (Frame& frame : in_flight_) frame.tag.reset();
    return {};
}

}  // namespace shv::detail
