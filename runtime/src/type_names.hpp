#pragma once

#include <algorithm>
#include <string_view>

#include "shv/types.hpp"

namespace shv::detail {

/// What a value of a GLSL type is made of. A sampler or image is an `int`.
inline Type type_named(std::string_view name) {
    const std::size_t vec = std::min(name.find("vec"), name.find("mat"));
    if (vec > 1 || name.size() < vec + 4) {
        if (name == "float" || name == "double") return name == "float" ? types::float_ : types::double_;
        return name == "uint" ? types::uint_ : name == "bool" ? types::bool_ : types::int_;
    }
    const auto digit = [&](std::size_t at) { return static_cast<std::uint8_t>(std::clamp(name[at] - '0', 2, 4)); };
    const Scalar scalar = vec == 0         ? Scalar::float_
                          : name[0] == 'd' ? Scalar::double_
                          : name[0] == 'i' ? Scalar::int_
                          : name[0] == 'u' ? Scalar::uint_
                                           : Scalar::bool_;
    return {scalar, digit(name.size() - 1), name[vec] == 'm' ? digit(vec + 3) : std::uint8_t{1}};
}

}  // namespace shv::detail
