#include <emscripten.h>
#include <emscripten/html5_webgl.h>

#include "sheet.hpp"

int main() try {
    EmscriptenWebGLContextAttributes attributes;
    emscripten_webgl_init_context_attributes(&attributes);
    attributes.majorVersion = 2;
    emscripten_webgl_make_context_current(emscripten_webgl_create_context("canvas", &attributes));

    auto shaders = shv::Library::create(example::pack(), emscripten_webgl_get_proc_address);
    if (!shaders) {
        std::puts(shaders.error().c_str());
        return 1;
    }
    std::printf("target %s\n", std::string(shaders->target(example::programs::mesh)).c_str());
    // A GL error that this leaves behind fails `draw_sheet`, and a change of state shows in the picture.
    const std::string everything = "SKIN,DIFFUSE,CUTOUT,SHADOW_MAP,LIGHTS=2";
    for (const shv::Program program : {example::programs::mesh, example::programs::depth})
        shaders->find(program, *shaders->mask(everything));
    shaders->queue_warm_up(everything);
    while (shaders->warm_up(std::chrono::seconds(1)) > 0) {
    }
    const std::vector<unsigned char> pixels = demo::draw_sheet(*shaders);
    EM_ASM(show(HEAPU8.slice($0, $0 + $1), $2), pixels.data(), pixels.size(), demo::sheet_size.x);
} catch (const std::exception& error) {
    std::puts(error.what());
    return 1;
}
