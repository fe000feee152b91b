#include "timers.hpp"

#include <algorithm>

#ifdef __EMSCRIPTEN__
#include <emscripten/html5_webgl.h>
#endif

namespace shv::detail {
namespace {

constexpr gl::Enum time_elapsed = 0x88BF;
constexpr gl::Enum query_result = 0x8866;
constexpr gl::Enum query_result_available = 0x8867;
constexpr gl::Enum gpu_disjoint = 0x8FBB;
/// Two sets of queries take turns on most drivers. One that runs further ahead gets more, up to this many.
constexpr std::size_t most_in_flight = 8;

void* load_query_function([[maybe_unused]] const Gl& gl, const std::string& name) {
#ifdef __EMSCRIPTEN__
    // The loaders of SDL, GLFW and EGL drop suffixes there, and so give WebGL 2 the functions of WebGL 1.
    return emscripten_webgl_get_proc_address(name.c_str());
#else
    return gl.loader(name.c_str());
#endif
}

/// A browser's `finish` returns at once, but reading a pixel waits for all the work before it. The pixel is of a
/// framebuffer of our own, since the game's may have any format.
void read_a_pixel(const Gl& gl) {
    constexpr gl::Enum texture_2d = 0x0DE1;
    constexpr gl::Enum texture_binding_2d = 0x8069;
    constexpr gl::Enum unsigned_byte = 0x1401;
    constexpr gl::Enum rgba = 0x1908;
    constexpr gl::Enum rgba8 = 0x8058;
    constexpr gl::Enum color_attachment = 0x8CE0;
    constexpr gl::Enum pixel_pack_buffer = 0x88EB;
    constexpr gl::Enum pixel_pack_buffer_binding = 0x88ED;
    const bool is_webgl2 = gl.version >= 300;
    const gl::Enum target = is_webgl2 ? 0x8CA8 : 0x8D40;  // READ_FRAMEBUFFER or FRAMEBUFFER
    const int their_framebuffer = gl.integer(is_webgl2 ? 0x8CAA : 0x8CA6);
    const int their_texture = gl.integer(texture_binding_2d);
    const int their_buffer = is_webgl2 ? gl.integer(pixel_pack_buffer_binding) : 0;
    std::array<std::uint8_t, 4> pixel{};
    gl::Name texture = 0;
    gl::Name framebuffer = 0;
    gl.call("glGenTextures", 1, &texture);
    gl.call("glBindTexture", texture_2d, texture);
    if (is_webgl2) {
        gl.call("glTexStorage2D", texture_2d, 1, rgba8, 1, 1);
    } else {
        gl.call("glTexImage2D", texture_2d, 0, rgba, 1, 1, 0, rgba, unsigned_byte, pixel.data());
    }
    gl.call("glGenFramebuffers", 1, &framebuffer);
    gl.call("glBindFramebuffer", target, framebuffer);
    gl.call("glFramebufferTexture2D", target, color_attachment, texture_2d, texture, 0);
    if (their_buffer != 0) gl.call("glBindBuffer", pixel_pack_buffer, 0);
    gl.call("glReadPixels", 0, 0, 1, 1, rgba, unsigned_byte, pixel.data());
    if (their_buffer != 0) gl.call("glBindBuffer", pixel_pack_buffer, their_buffer);
    gl.call("glBindFramebuffer", target, their_framebuffer);
    gl.call("glBindTexture", texture_2d, their_texture);
    gl.call("glDeleteFramebuffers", 1, &framebuffer);
    gl.call("glDeleteTextures", 1, &texture);
}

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
    // WebGL 2 has queries itself, and its extension adds only the timer.
    const bool is_webgl2 = gl.es && gl.version >= 300 && gl.has_extensions("GL_EXT_disjoint_timer_query_webgl2");
    if (gl.es ? !is_webgl2 && !gl.has_extensions("GL_EXT_disjoint_timer_query")
              : gl.version < 330 && !gl.has_extensions("GL_ARB_timer_query"))
        return false;
    const auto load = [&]<class Function>(Function& function, const std::string& name, bool has_suffix) {
        function = reinterpret_cast<Function>(load_query_function(gl, name + (has_suffix ? "EXT" : "")));
        return function != nullptr;
    };
    const bool is_extension = gl.es && !(gl.is_web && gl.version >= 300) && !is_webgl2;
    return load(GenQueries, "glGenQueries", is_extension) && load(DeleteQueries, "glDeleteQueries", is_extension) &&
           load(EndQuery, "glEndQuery", is_extension) && load(GetQueryObjectui64v, "glGetQueryObjectui64v", gl.es) &&
           load(BeginQuery, "glBeginQuery", is_extension);
}

void Timers::wait_for_gpu() const { library_.gl.is_web ? read_a_pixel(library_.gl) : Finish(); }

void Timers::begin(std::size_t timer) {
    end();
    if (timing_ == Timing::own || in_flight_.size() >= most_in_flight) return;
    open_ = timer;
    if (timing_ == Timing::finish) {
        wait_for_gpu();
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
    wait_for_gpu();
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
