// The cost benchmark in WebGL 2. The page calls `frame` once for each turn of its event loop.
#include <GLES3/gl3.h>
#include <emscripten.h>
#include <emscripten/html5_webgl.h>

#include <shv/cost.hpp>

#include "heavy.hpp"

// The loader behind SDL's and GLFW's, which drops the suffixes of names.
extern "C" void* emscripten_GetProcAddress(const char* name);

namespace {

std::optional<shv::Library> shaders;
std::optional<shv::CostBenchmark> benchmark;
shv::Mask mask = 0;

}  // namespace

extern "C" EMSCRIPTEN_KEEPALIVE void start(shv::Timing timing) {
    benchmark.emplace(*shaders, heavy::programs::fill, shv::CostOptions{2, 8, 1, std::chrono::seconds(3), timing});
    benchmark->start(mask = heavy::SLOW);
}

/// Returns whether to call it again.
extern "C" EMSCRIPTEN_KEEPALIVE bool frame() {
    if (!benchmark->step(mask)) {
        const shv::CostReport& report = benchmark->report();
        std::printf("baseline %f cost %f gl_error %u %s\n", report.baseline_ms,
                    report.effects.empty() ? 0 : report.effects[0].cost_ms, glGetError(), benchmark->error().c_str());
        return false;
    }
    shaders->hold(heavy::programs::fill).set(heavy::uniforms::turns, 500);
    shaders->use(heavy::programs::fill, mask);
    benchmark->begin_timer();
    glDrawArrays(GL_TRIANGLES, 0, 3);
    benchmark->end_timer();
    // In a game the display holds back the next frame. Here nothing would, and the GPU would fall seconds behind.
    std::array<GLubyte, 4> pixel{};
    glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, pixel.data());
    return true;
}

int main() {
    EmscriptenWebGLContextAttributes attributes;
    emscripten_webgl_init_context_attributes(&attributes);
    attributes.majorVersion = 2;
    emscripten_webgl_make_context_current(emscripten_webgl_create_context("canvas", &attributes));
    shaders = std::move(*shv::Library::create(heavy::pack(), emscripten_GetProcAddress));
}
