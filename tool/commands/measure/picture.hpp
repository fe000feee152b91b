#pragma once

#include <cstdint>
#include <string>
#include <vector>

#include "back/emit/publish.hpp"

namespace shv::tool {

/// Four bytes to a pixel, with the bottom row first as GL has it.
struct Picture {
    int width = 0;
    int height = 0;
    std::vector<std::uint8_t> pixels;

    /// Reads a PNG or JPEG file. Throws Fatal.
    static Picture load(const std::string& file, Snapshot& inputs);
    /// As a PNG file, with a text chunk that tells it from the user's own pictures.
    [[nodiscard]] OutputFile file(fs::path path, std::string_view project) const;

    /// Gradients, hard edges and fine noise, so that a shader's branches go both ways.
    static Picture pattern(int size);
};

}  // namespace shv::tool
