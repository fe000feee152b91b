#include "measure/picture.hpp"

#include <memory>
#include <random>

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STBI_ONLY_PNG
#define STBI_ONLY_JPEG
#include <stb_image.h>
#include <stb_image_write.h>

#include "diagnostics/diagnostic.hpp"
#include "support/files.hpp"
#include "support/text.hpp"

namespace shv::tool {

Picture Picture::load(const std::string& file) {
    const std::string bytes = read_file(file, std::size_t{1} << 28);
    Picture picture;
    stbi_set_flip_vertically_on_load(1);
    const std::unique_ptr<std::uint8_t, void (*)(void*)> pixels(
        stbi_load_from_memory(reinterpret_cast<const std::uint8_t*>(bytes.data()), static_cast<int>(bytes.size()),
                              &picture.width, &picture.height, nullptr, 4),
        stbi_image_free);
    if (!pixels) throw Fatal(whole_file(file), concat("cannot read this as PNG or JPEG: ", stbi_failure_reason()));
    picture.pixels.assign(pixels.get(), pixels.get() + std::ptrdiff_t{4} * picture.width * picture.height);
    return picture;
}

void Picture::save(const std::string& file) const {
    stbi_flip_vertically_on_write(1);
    if (stbi_write_png(file.c_str(), width, height, 4, pixels.data(), 0) == 0)
        throw Fatal(whole_file(file), "cannot write here");
}

Picture Picture::pattern(int size) {
    Picture picture{size, size, {}};
    std::minstd_rand random;  // NOLINT(cert-*): the same in every run
    for (int y = 0; y < size; ++y) {
        for (int x = 0; x < size; ++x) {
            const bool is_light = ((3 * x + y) * 4 / size + (3 * y - x + size) * 4 / size) % 2 == 0;
            for (const int channel : {x * 112 / size, y * 112 / size, 56})
                picture.pixels.push_back(
                    static_cast<std::uint8_t>(channel + (is_light ? 128 : 0) + static_cast<int>(random() % 16)));
            picture.pixels.push_back(255);
        }
    }
    return picture;
}

}  // namespace shv::tool
