#include "commands/measure/picture.hpp"

#include <memory>
#include <random>

#define STB_IMAGE_IMPLEMENTATION
#define STB_IMAGE_WRITE_IMPLEMENTATION
#define STBI_ONLY_PNG
#define STBI_ONLY_JPEG
#include <stb_image.h>
#include <stb_image_write.h>

#include "base/diagnostics/diagnostic.hpp"
#include "base/support/text.hpp"

namespace shv::tool {
namespace {

std::string big_endian(std::size_t number) {
    std::string bytes;
    for (const int shift : {24, 16, 8, 0}) bytes += static_cast<char>(number >> shift);
    return bytes;
}

/// A PNG chunk is the length of its data, its type, the data, and a checksum of those two.
std::string text_chunk(std::string_view keyword, std::string_view text) {
    std::string body = concat("tEXt", keyword, '\0', text);
    const unsigned checksum =
        stbiw__crc32(reinterpret_cast<unsigned char*>(body.data()), static_cast<int>(body.size()));
    return concat(big_endian(body.size() - 4), body, big_endian(checksum));
}

}  // namespace

Picture Picture::load(const std::string& file, Snapshot& inputs) {
    const std::string& bytes = inputs.bytes(file, std::size_t{1} << 28);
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

OutputFile Picture::file(fs::path path, std::string_view project) const {
    std::string png;
    const auto keep = [](void* text, void* data, int size) {
        static_cast<std::string*>(text)->append(static_cast<const char*>(data), static_cast<std::size_t>(size));
    };
    stbi_flip_vertically_on_write(1);
    if (stbi_write_png_to_func(keep, &png, width, height, 4, pixels.data(), 0) == 0) throw std::bad_alloc();
    constexpr std::size_t after_header = 33;
    const std::string mark = text_chunk("Software", concat("shadervariants, for project ", project));
    png.insert(after_header, mark);
    return {std::move(path), std::move(png), [mark](std::string_view old) { return old.find(mark) == after_header; }};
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
