// What GLSL's own words mean.
#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

namespace shv::tool {

enum class Scalar : std::uint8_t { none, boolean, integer, unsigned_integer, real, sampler, image, atomic_counter };

struct BuiltinType {
    Scalar scalar = Scalar::none;
    std::uint8_t bytes = 4;  ///< of one component
    std::uint8_t rows = 1;
    std::uint8_t columns = 1;

    [[nodiscard]] bool is_opaque() const { return scalar >= Scalar::sampler; }
    [[nodiscard]] bool is_matrix() const { return columns > 1; }
};

std::optional<BuiltinType> builtin_type(std::string_view name);

/// The usual spelling of a type that has two: mat3 for mat3x3.
std::string_view usual_spelling(std::string_view type);

/// Whether a number, as it is written, is a `float`.
bool is_float_literal(std::string_view number);

/// Any qualifier but `layout`.
bool is_qualifier(std::string_view word);
bool is_precision(std::string_view word);

}  // namespace shv::tool
