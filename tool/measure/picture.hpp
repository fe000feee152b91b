#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace shv::tool {

/// Four bytes to a pixel, with the bottom row first as GL has it.
struct Picture {
    int width = 0;
    int height = 0;
    std::vector<std::uint8_t> pixels;

    /// Reads a PNG or JPEG file, and writes a PNG file. Both throw Fatal.
    static Picture load(const std::string& file);
    void save(const std::string& file) const;

    /// Gradients, hard edges and fine noise, so that a shader's branches go both ways.
    static Picture pattern(int size);
};

}  // namespace shv::tool
