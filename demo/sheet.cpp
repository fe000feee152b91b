#include "sheet.hpp"

#include <stdexcept>

namespace demo {

std::vector<unsigned char> draw_sheet(shv::Library& shaders) {
    using namespace example;
    constexpr glm::ivec2 panel{sheet_size.x / 3, sheet_size.y / 2};
    Scene scene(shaders);
    const GLuint framebuffer = make_framebuffer(sheet_size);
    glClearColor(0, 0, 0, 1);
    glClear(GL_COLOR_BUFFER_BIT);
    shv::Mask effects = 0;
    int index = 0;
    for (const shv::Mask added : {shv::Mask{0}, LIGHTS(2), SKIN, DIFFUSE, SHADOW_MAP, CUTOUT | FOG}) {
        effects |= added;
        scene.draw(effects, 1, framebuffer, {index % 3 * panel.x + 1, (1 - index / 3) * panel.y + 1, panel - 2});
        ++index;
    }
    std::vector<unsigned char> pixels(std::size_t{4} * sheet_size.x * sheet_size.y);
    glReadPixels(0, 0, sheet_size.x, sheet_size.y, GL_RGBA, GL_UNSIGNED_BYTE, pixels.data());
    if (glGetError() != GL_NO_ERROR) throw std::runtime_error("GL reports an error");
    for (std::size_t alpha = 3; alpha < pixels.size(); alpha += 4) pixels[alpha] = 255;
    return pixels;
}

}  // namespace demo
