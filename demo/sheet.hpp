#pragma once

#include "scene.hpp"

namespace demo {

constexpr glm::ivec2 sheet_size{1080, 480};

/// Six variants, each with one effect more than the last, as RGBA rows from the bottom up. Throws at a GL error.
std::vector<unsigned char> draw_sheet(shv::Library& shaders);

}  // namespace demo
