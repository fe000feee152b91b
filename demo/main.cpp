#include <cstdio>
#include <stdexcept>

#define GLFW_INCLUDE_NONE
#include <GLFW/glfw3.h>
#include <stb/stb_image_write.h>

#include "scene.hpp"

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

void run_in_window() {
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
    while (glfwWindowShouldClose(window) == GLFW_FALSE) {
        glm::ivec4 viewport{};
        glfwGetFramebufferSize(window, &viewport.z, &viewport.w);
        scene.draw((effects & LIGHTS.bits()) != 0 ? effects : effects & ~SHADOW_MAP, static_cast<float>(glfwGetTime()),
                   0, viewport);
        glfwSwapBuffers(window);
        glfwPollEvents();
    }
}

/// Six variants, each with one effect more than the last.
void write_picture(const char* file) {
    constexpr glm::ivec2 panel{360, 240};
    constexpr glm::ivec2 size{3 * panel.x, 2 * panel.y};
    const shv::headless::GlContext context(shv::headless::Api::core);
    shv::Library shaders = load_shaders(shv::headless::load_gl_function);
    demo::Scene scene(shaders);

    GLuint framebuffer = 0;
    glGenFramebuffers(1, &framebuffer);
    glBindFramebuffer(GL_FRAMEBUFFER, framebuffer);
    for (const auto& [format, attachment] :
         {std::pair(GL_RGBA8, GL_COLOR_ATTACHMENT0), {GL_DEPTH_COMPONENT24, GL_DEPTH_ATTACHMENT}}) {
        GLuint buffer = 0;
        glGenRenderbuffers(1, &buffer);
        glBindRenderbuffer(GL_RENDERBUFFER, buffer);
        glRenderbufferStorage(GL_RENDERBUFFER, format, size.x, size.y);
        glFramebufferRenderbuffer(GL_FRAMEBUFFER, attachment, GL_RENDERBUFFER, buffer);
    }
    shv::Mask effects = 0;
    int index = 0;
    for (const shv::Mask added : {shv::Mask{0}, LIGHTS(2), SKIN, DIFFUSE, SHADOW_MAP, CUTOUT | FOG}) {
        effects |= added;
        scene.draw(effects, 1, framebuffer, {index % 3 * panel.x + 1, (1 - index / 3) * panel.y + 1, panel - 2});
        ++index;
    }
    std::vector<unsigned char> pixels(std::size_t{3} * size.x * size.y);
    glReadPixels(0, 0, size.x, size.y, GL_RGB, GL_UNSIGNED_BYTE, pixels.data());
    if (glGetError() != GL_NO_ERROR) throw std::runtime_error("GL reports an error");
    stbi_flip_vertically_on_write(1);
    if (stbi_write_png(file, size.x, size.y, 3, pixels.data(), 0) == 0)
        throw std::runtime_error(std::string("cannot write ") + file);
}

}  // namespace

int main(int argc, char** argv) try {
    if (argc == 1) {
        run_in_window();
    } else if (argc == 3 && std::string_view(argv[1]) == "--picture") {
        write_picture(argv[2]);
    } else {
        throw std::runtime_error("usage: demo [--picture FILE.png]");
    }
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
