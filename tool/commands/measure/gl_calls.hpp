// GL for `bench`, called by name so that the tool links none and needs none of its headers.
#pragma once

#include "headless/context.hpp"

namespace shv::tool::gl {

constexpr unsigned array_buffer = 0x8892, uniform_buffer = 0x8A11, storage_buffer = 0x90D2, static_draw = 0x88E4;
constexpr unsigned framebuffer = 0x8D40, color_attachment = 0x8CE0, color_buffer_bit = 0x4000, triangles = 4;
constexpr unsigned texture_2d = 0x0DE1, texture_3d = 0x806F, texture_2d_array = 0x8C1A, texture_cube = 0x8513;
constexpr unsigned first_cube_face = 0x8515, first_texture_unit = 0x84C0;
constexpr unsigned min_filter = 0x2801, linear = 0x2601, compare_mode = 0x884C, compare_to_reference = 0x884E;
constexpr unsigned rgba = 0x1908, depth_component = 0x1902, unsigned_byte = 0x1401, unsigned_int = 0x1405;
constexpr unsigned signed_int = 0x1404, real = 0x1406, renderer = 0x1F01;

/// The arguments must have the types that the function takes.
template <class Result = void, class... Arguments>
Result call(const char* name, Arguments... arguments) {
    return reinterpret_cast<Result (*)(Arguments...)>(headless::load_gl_function(name))(arguments...);
}

inline unsigned generate(const char* function) {
    unsigned name = 0;
    call(function, 1, &name);
    return name;
}

}  // namespace shv::tool::gl
