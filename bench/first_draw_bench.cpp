// How long the first real frame of a variant takes after each kind of warm-up, with the example's material.
#include <algorithm>
#include <cstdio>
#include <cstdlib>

#include "scene.hpp"

namespace {

using Clock = std::chrono::steady_clock;
enum class WarmUp : std::uint8_t { link_only, built_in, callback };

constexpr int size = 64;

using Draw = std::function<void(shv::Mask)>;

/// It points its vertex array at other data for each object.
Draw demo_scene(shv::Library& library) {
    return [scene = std::make_shared<demo::Scene>(library),
            framebuffer = demo::make_framebuffer({size, size})](shv::Mask mask) {
        scene->draw(mask, 1, framebuffer, {0, 0, size, size});
    };
}

/// One mesh, whose vertex array is set up once.
Draw fixed_mesh(shv::Library& library) {
    demo::make_framebuffer({size, size});
    glViewport(0, 0, size, size);
    GLuint name = 0;
    glGenVertexArrays(1, &name);
    glBindVertexArray(name);
    glGenBuffers(1, &name);
    glBindBuffer(GL_ARRAY_BUFFER, name);
    const std::array<std::array<float, 9>, 3> vertices{{{-1, -1}, {3, -1}, {-1, 3}}};
    glBufferData(GL_ARRAY_BUFFER, sizeof vertices, vertices.data(), GL_STATIC_DRAW);
    const shv::Variant fullest =
        library.find(example::programs::mesh, example::LIGHTS(1) | example::DIFFUSE | example::CUTOUT);
    std::size_t offset = 0;
    for (const std::string_view attribute : {"a_position", "a_normal", "a_uv"}) {
        const auto location = static_cast<GLuint>(fullest.attribute(attribute));
        glEnableVertexAttribArray(location);
        // NOLINTNEXTLINE(performance-no-int-to-ptr): as GL wants it
        glVertexAttribPointer(location, 3, GL_FLOAT, GL_FALSE, sizeof vertices[0], reinterpret_cast<void*>(offset));
        offset += 3 * sizeof(float);
    }
    library.hold(example::programs::mesh).set(example::uniforms::u_model, glm::mat4(1));
    library.hold(example::programs::mesh).set(example::uniforms::u_view_projection, glm::mat4(1));
    return [&library](shv::Mask mask) {
        library.use(example::programs::mesh, mask);
        glDrawArrays(GL_TRIANGLES, 0, 3);
    };
}

void print(const char* what, std::vector<double> times) {
    std::ranges::sort(times);
    std::printf("  %s %.1f ms (%.1f to %.1f)", what, times[times.size() / 2], times.front(), times.back());
}

/// Each run has a context of its own, so that it finds nothing compiled.
void run(const char* name, Draw (*make_scene)(shv::Library&), WarmUp warm_up) {
    const shv::headless::GlContext context(shv::headless::Api::core, shv::headless::Device::first);
    auto library = shv::Library::create(example::pack(), shv::headless::load_gl_function);
    if (!library) throw std::runtime_error(library.error());
    const Draw scene = make_scene(*library);
    const auto frame = [&](shv::Mask mask) {
        const Clock::time_point start = Clock::now();
        scene(mask);
        glFinish();
        return std::chrono::duration<double, std::milli>(Clock::now() - start).count();
    };
    frame(0);  // a game has drawn something by then, and has its usual state

    std::vector<double> first;
    std::vector<double> second;
    for (shv::Mask choice = 1; choice < 16; ++choice) {
        // Without the effects that the scene turns off for its floor, a frame has one variant.
        const shv::Mask mask = example::LIGHTS.at(choice % 4) | ((choice & 4) != 0 ? example::FOG : 0) |
                               ((choice & 8) != 0 ? example::DIFFUSE : 0);
        library->find(example::programs::mesh, mask);
        if (warm_up != WarmUp::link_only) library->queue_warm_up("mesh: " + std::to_string(mask));
        shv::Library::WarmUpDraw draw;
        if (warm_up == WarmUp::callback)
            draw = [&](shv::Program, shv::Mask warmed, const shv::Variant&) { frame(warmed); };
        while (library->warm_up(std::chrono::milliseconds(2), draw) > 0) {
        }
        glFinish();
        first.push_back(frame(mask));
        second.push_back(frame(mask));
    }
    std::printf("%-14s", name);
    print("first frame", first);
    print("second frame", second);
    std::printf("\n");
}

}  // namespace

int main() try {
    setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);  // NOLINT(concurrency-mt-unsafe)
    for (const auto& [name, scene] : {std::pair("a fixed mesh", &fixed_mesh), {"the demo's scene", &demo_scene}}) {
        std::printf("%s\n", name);
        run("linked only", scene, WarmUp::link_only);
        run("built-in draw", scene, WarmUp::built_in);
        run("game's draw", scene, WarmUp::callback);
    }
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
