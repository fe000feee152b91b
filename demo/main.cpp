#include <cstdio>
#include <filesystem>
#include <fstream>
#include <stdexcept>
#include <utility>

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <stb/stb_image_write.h>

#include "sheet.hpp"

namespace {

using namespace example;

template <class Loader>
shv::Library load_shaders(Loader loader) {
    auto shaders = shv::Library::create(pack(), loader);
    if (!shaders) throw std::runtime_error(shaders.error());
    return std::move(*shaders);
}

shv::Mask toggled(shv::Mask effects, int key) {
    constexpr std::array<std::pair<int, shv::Mask>, 5> keys{
        {{GLFW_KEY_S, SKIN}, {GLFW_KEY_D, DIFFUSE}, {GLFW_KEY_C, CUTOUT}, {GLFW_KEY_M, SHADOW_MAP}, {GLFW_KEY_F, FOG}}};
    for (const auto& [its_key, effect] : keys) effects ^= key == its_key ? effect : 0;
    if (key == GLFW_KEY_L)
        effects = LIGHTS.replace(effects, LIGHTS.at((LIGHTS.position_in(effects) + 1) % LIGHTS.values.size()));
    return effects;
}

/// Returns whether the file has changed since `seen`, and is now the library's pack.
bool reload_if_changed(shv::Library& shaders, const std::filesystem::path& file,
                       std::filesystem::file_time_type& seen) {
    std::error_code missing;
    const auto written = std::filesystem::last_write_time(file, missing);
    if (missing || std::exchange(seen, written) == written) return false;
    std::ifstream stream(file, std::ios::binary);
    const std::vector<char> bytes(std::istreambuf_iterator<char>(stream), {});
    const auto changed = shaders.reload(std::as_bytes(std::span(bytes)));
    if (!changed) std::fprintf(stderr, "%s\n", changed.error().c_str());
    return static_cast<bool>(changed);
}

void run_in_window(const std::filesystem::path& pack_file) {
    glfwSetErrorCallback([](int, const char* message) { std::fprintf(stderr, "%s\n", message); });
    glfwInit();
    glfwWindowHint(GLFW_CONTEXT_VERSION_MAJOR, 3);
    glfwWindowHint(GLFW_CONTEXT_VERSION_MINOR, 3);
    glfwWindowHint(GLFW_OPENGL_PROFILE, GLFW_OPENGL_CORE_PROFILE);
    GLFWwindow* window =
        glfwCreateWindow(960, 640, "S skin, D diffuse, C cutout, L lights, M shadow map, F fog", nullptr, nullptr);
    if (window == nullptr) throw std::runtime_error("cannot open a window; try --picture FILE.png");
    glfwMakeContextCurrent(window);
    glfwSwapInterval(1);

    shv::Mask effects = SKIN | DIFFUSE | LIGHTS(2) | SHADOW_MAP | FOG;
    glfwSetWindowUserPointer(window, &effects);
    glfwSetKeyCallback(window, [](GLFWwindow* from, int key, int, int action, int) {
        auto& chosen = *static_cast<shv::Mask*>(glfwGetWindowUserPointer(from));
        if (action == GLFW_PRESS) chosen = toggled(chosen, key);
        if (key == GLFW_KEY_ESCAPE) glfwSetWindowShouldClose(from, GLFW_TRUE);
    });
    shv::Library shaders = load_shaders(glfwGetProcAddress);
    demo::Scene scene(shaders);
    for (std::filesystem::file_time_type seen; glfwWindowShouldClose(window) == GLFW_FALSE;) {
        const bool is_new = reload_if_changed(shaders, pack_file, seen);
        glm::ivec4 viewport{};
        glfwGetFramebufferSize(window, &viewport.z, &viewport.w);
        scene.draw((effects & LIGHTS.bits()) != 0 ? effects : effects & ~SHADOW_MAP, static_cast<float>(glfwGetTime()),
                   0, viewport);
        glfwSwapBuffers(window);
        if (is_new) std::fputs("showing the new shaders\n", stderr);
        glfwPollEvents();
    }
}

void write_picture(const char* file, shv::headless::Api api) {
    const shv::headless::GlContext context(api);
    shv::Library shaders = load_shaders(shv::headless::load_gl_function);
    stbi_flip_vertically_on_write(1);
    if (stbi_write_png(file, demo::sheet_size.x, demo::sheet_size.y, 4, demo::draw_sheet(shaders).data(), 0) == 0)
        throw std::runtime_error(std::string("cannot write ") + file);
}

}  // namespace

int main(int argc, char** argv) try {
    const std::string_view option = argc == 3 ? argv[1] : "";
    if (argc == 1 || option == "--reload") {
        run_in_window(argc == 1 ? "" : argv[2]);
    } else if (option == "--picture" || option == "--es-picture") {
        write_picture(argv[2], option == "--picture" ? shv::headless::Api::core : shv::headless::Api::es);
    } else {
        throw std::runtime_error("usage: demo [--reload FILE.shvpack | --picture FILE.png | --es-picture FILE.png]");
    }
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
