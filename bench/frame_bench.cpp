// frame_bench [ROUNDS]: frames of 5,000 draws over 100 variants, by the runtime and by the usual ways to set uniforms.
// The contenders take turns, so that a busy machine slows all alike. docs/benchmarks.md has the method.
#include <algorithm>
#include <cstdio>
#include <unordered_map>

#include "frames.h"
#include "headless/gl_context.hpp"
#include "timed.hpp"

namespace {

using shv::headless::load_gl_function;
using timed::programs::material;
using Frame = std::span<const Draw>;
using Submit = std::function<void(Frame)>;
using Loader = shv::Library::Loader;
namespace uniforms = timed::uniforms;

constexpr std::size_t variant_count = 100;
constexpr std::size_t draw_count = 5000;

std::vector<Draw> make_frame(bool is_worst) {
    std::vector<Draw> draws;
    for (std::size_t i = 0; i < draw_count; ++i) {
        const auto own = static_cast<float>(i);
        const float shared = is_worst ? own : 1;
        draws.push_back(
            {is_worst ? i % variant_count : i * variant_count / draw_count, {own}, {own}, {shared}, {shared}});
    }
    return draws;
}

std::shared_ptr<shv::Library> create(Loader loader, shv::Options options = {}) {
    auto library = shv::Library::create(timed::pack(), loader, std::move(options));
    if (!library) throw std::runtime_error(library.error());
    return std::make_shared<shv::Library>(std::move(*library));
}

/// GL programs for a peer, and GL's functions as a loader such as glad gives them.
struct Peer {
    explicit Peer(Loader loader)
        : library(create(loader)),
          use_program(reinterpret_cast<PFNGLUSEPROGRAMPROC>(loader("glUseProgram"))),
          uniform1f(reinterpret_cast<PFNGLUNIFORM1FPROC>(loader("glUniform1f"))),
          uniform4fv(reinterpret_cast<PFNGLUNIFORM4FVPROC>(loader("glUniform4fv"))),
          uniform_matrix4fv(reinterpret_cast<PFNGLUNIFORMMATRIX4FVPROC>(loader("glUniformMatrix4fv"))) {}

    [[nodiscard]] GLuint program(shv::Mask mask) const { return library->find(material, mask).gl_name(); }

    std::shared_ptr<shv::Library> library;
    PFNGLUSEPROGRAMPROC use_program;
    PFNGLUNIFORM1FPROC uniform1f;
    PFNGLUNIFORM4FVPROC uniform4fv;
    PFNGLUNIFORMMATRIX4FVPROC uniform_matrix4fv;
};

/// The wrapper that most engines start with.
Submit name_cache(Loader loader) {
    struct Program {
        GLuint name;
        std::unordered_map<std::string, GLint> locations{};

        GLint operator[](const std::string& uniform) {
            const auto found = locations.find(uniform);
            return found != locations.end() ? found->second
                                            : locations[uniform] = glGetUniformLocation(name, uniform.c_str());
        }
    };
    const Peer gl(loader);
    std::unordered_map<shv::Mask, Program> programs;
    for (shv::Mask mask = 0; mask < variant_count; ++mask) programs.emplace(mask, Program{gl.program(mask)});
    return [gl, programs](Frame frame) mutable {
        for (const Draw& draw : frame) {
            Program& cache = programs.at(draw.mask);
            gl.use_program(cache.name);
            gl.uniform_matrix4fv(cache["u_model"], 1, GL_FALSE, draw.own_matrix);
            gl.uniform_matrix4fv(cache["u_view_projection"], 1, GL_FALSE, draw.shared_matrix);
            gl.uniform4fv(cache["u_color"], 1, draw.own);
            gl.uniform4fv(cache["u_emissive"], 1, draw.own);
            gl.uniform4fv(cache["u_light_direction"], 1, draw.shared);
            gl.uniform4fv(cache["u_light_color"], 1, draw.shared);
            gl.uniform1f(cache["u_roughness"], draw.own[0]);
            gl.uniform1f(cache["u_time"], draw.own[0]);
        }
    };
}

template <std::size_t Count>
bool replace(std::array<float, Count>& kept, const float* value) {
    // NOLINTNEXTLINE(bugprone-suspicious-memory-comparison): by their bits, as the runtime does
    if (std::memcmp(kept.data(), value, sizeof kept) == 0) return false;
    std::memcpy(kept.data(), value, sizeof kept);
    return true;
}

/// Constant locations, and a copy of each GL program's values.
Submit by_hand(Loader loader) {
    struct Program {
        GLuint name;
        std::array<float, 16> model{}, view_projection{};
        std::array<float, 4> color{}, emissive{}, light_direction{}, light_color{};
        std::array<float, 1> roughness{}, time{};
    };
    const Peer gl(loader);
    std::vector<Program> programs;
    for (shv::Mask mask = 0; mask < variant_count; ++mask) programs.push_back({gl.program(mask)});
    GLint location = 0;
    for (const char* name : {"u_model", "u_view_projection", "u_color", "u_emissive", "u_light_direction",
                             "u_light_color", "u_roughness", "u_time"}) {
        if (glGetUniformLocation(programs[0].name, name) != location++)
            throw std::runtime_error("this driver has no constant locations");
    }
    return [gl, programs](Frame frame) mutable {
        for (const Draw& draw : frame) {
            Program& has = programs[draw.mask];
            gl.use_program(has.name);
            if (replace(has.model, draw.own_matrix)) gl.uniform_matrix4fv(0, 1, GL_FALSE, draw.own_matrix);
            if (replace(has.view_projection, draw.shared_matrix))
                gl.uniform_matrix4fv(1, 1, GL_FALSE, draw.shared_matrix);
            if (replace(has.color, draw.own)) gl.uniform4fv(2, 1, draw.own);
            if (replace(has.emissive, draw.own)) gl.uniform4fv(3, 1, draw.own);
            if (replace(has.light_direction, draw.shared)) gl.uniform4fv(4, 1, draw.shared);
            if (replace(has.light_color, draw.shared)) gl.uniform4fv(5, 1, draw.shared);
            if (replace(has.roughness, draw.own)) gl.uniform1f(6, draw.own[0]);
            if (replace(has.time, draw.own)) gl.uniform1f(7, draw.own[0]);
        }
    };
}

void set_all(const shv::Values values, const Draw& draw) {
    values.set(uniforms::u_model, draw.own_matrix);
    values.set(uniforms::u_view_projection, draw.shared_matrix);
    values.set(uniforms::u_color, draw.own);
    values.set(uniforms::u_emissive, draw.own);
    values.set(uniforms::u_light_direction, draw.shared);
    values.set(uniforms::u_light_color, draw.shared);
    values.set(uniforms::u_roughness, draw.own[0]);
    values.set(uniforms::u_time, draw.own[0]);
}

Submit held_in_cpp(Loader loader) {
    return [library = create(loader)](Frame frame) {
        for (const Draw& draw : frame) {
            set_all(library->hold(material), draw);
            library->use(material, draw.mask);
        }
    };
}

Submit held_in_c(Loader loader) {
    return [library = std::shared_ptr<shv_library>(shv_create(timed_pack(), loader, nullptr), shv_destroy)](
               Frame frame) { submit_from_c(library.get(), frame.data(), frame.size()); };
}

template <bool IsExclusive>
Submit set_after_use(Loader loader) {
    return [library = create(loader, {.exclusive_binding = IsExclusive})](Frame frame) {
        for (const Draw& draw : frame) set_all(library->use(material, draw.mask), draw);
    };
}

std::size_t uploads = 0;

void* counting_loader(const char* name) {
    const std::string_view wanted = name;
    const bool is_upload = wanted.starts_with("glUniform") || wanted.starts_with("glProgramUniform");
    return is_upload ? reinterpret_cast<void*>(+[] { ++uploads; }) : load_gl_function(name);
}

struct Contender {
    const char* name;
    Submit (*make)(Loader);
    Submit timed = make(load_gl_function);
    Submit counted = make(counting_loader);
};

double microseconds_for(const Submit& submit, Frame frame) {
    submit(frame);  // brings its own programs back into the processor's caches
    const auto start = std::chrono::steady_clock::now();
    submit(frame);
    return std::chrono::duration<double, std::micro>(std::chrono::steady_clock::now() - start).count();
}

void run(std::span<const Contender> contenders, bool is_worst, std::size_t rounds) {
    const std::vector<Draw> frame = make_frame(is_worst);
    std::vector<std::vector<double>> times(contenders.size());
    for (std::size_t round = 0; round < rounds; ++round) {
        for (std::size_t i = 0; i < contenders.size(); ++i)
            times[i].push_back(microseconds_for(contenders[i].timed, frame));
    }
    for (std::vector<double>& each : times) std::ranges::sort(each);
    const auto median = [&](std::size_t i) { return times[i][rounds / 2]; };
    std::printf("\n%-36s  uploads  least us  median us  to name cache  to by hand\n",
                is_worst ? "worst case" : "sorted");
    for (std::size_t i = 0; i < contenders.size(); ++i) {
        contenders[i].counted(frame);
        uploads = 0;
        contenders[i].counted(frame);
        std::printf("%-36s %8zu %9.0f %10.0f %14.2f %11.2f\n", contenders[i].name, uploads, times[i][0], median(i),
                    median(i) / median(0), median(i) / median(1));
    }
}

}  // namespace

int main(int argc, char** argv) try {
    const std::size_t rounds = std::max<std::size_t>(argc > 1 ? std::stoul(argv[1]) : 500, 1);
    const shv::headless::GlContext context(shv::headless::Api::core, shv::headless::Device::first);
    std::printf("%s\n", reinterpret_cast<const char*>(glGetString(GL_RENDERER)));
    const std::array contenders{Contender{"name cache", name_cache},
                                Contender{"by hand", by_hand},
                                Contender{"hold, set, use in C++", held_in_cpp},
                                Contender{"hold, set, use in C", held_in_c},
                                Contender{"use, then set", set_after_use<false>},
                                Contender{"the same with exclusive_binding", set_after_use<true>}};
    for (const bool is_worst : {false, true}) run(contenders, is_worst, rounds);
    return glGetError() == GL_NO_ERROR ? 0 : 1;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
