// Which C++ values fit which GLSL types.
#pragma once

#include <array>
#include <concepts>
#include <cstddef>
#include <cstdint>
#include <type_traits>

namespace shv {

enum class Scalar : std::uint8_t { float_ = 1, int_, uint_, bool_, double_ };

struct Type {
    Scalar scalar;
    std::uint8_t rows = 1;
    std::uint8_t columns = 1;

    [[nodiscard]] constexpr std::uint32_t components() const { return std::uint32_t{rows} * columns; }
    constexpr bool operator==(const Type&) const = default;
};

/// Specialise this for the game's own maths types. A type holds its components and nothing else, column by column:
///
///     template <> struct shv::ValueTraits<Color> : shv::Vector<float, 4> {};
///     template <> struct shv::ValueTraits<Transform> : shv::Matrix<float, 4, 4> {};
///
/// Scalars, arrays of scalars and glm's types already have one.
template <class T>
struct ValueTraits {};

template <class S>
concept ScalarValue = std::same_as<S, float> || std::same_as<S, std::int32_t> || std::same_as<S, std::uint32_t> ||
    std::same_as<S, bool> || std::same_as<S, double>;

template <ScalarValue S, std::uint8_t Columns, std::uint8_t Rows>
struct Matrix {
    using Component = S;
    static constexpr Type type{std::same_as<S, float>           ? Scalar::float_
                               : std::same_as<S, std::int32_t>  ? Scalar::int_
                               : std::same_as<S, std::uint32_t> ? Scalar::uint_
                               : std::same_as<S, bool>          ? Scalar::bool_
                                                                : Scalar::double_,
                               Rows, Columns};
    static constexpr bool has_shape = true;
};

template <ScalarValue S, std::uint8_t Length>
struct Vector : Matrix<S, 1, Length> {};

/// Scalars in a row, which fit any vector or matrix with that many components.
template <ScalarValue S, std::size_t Length>
struct Flat : Vector<S, Length> {
    static constexpr bool has_shape = false;
};

template <ScalarValue S>
struct ValueTraits<S> : Vector<S, 1> {};

template <ScalarValue S, std::size_t Length>
requires(Length <= 16) struct ValueTraits<std::array<S, Length>> : Flat<S, Length> {
};

template <ScalarValue S, std::size_t Length>
requires(Length <= 16) struct ValueTraits<S[Length]> : Flat<S, Length> {
};  // NOLINT(*-avoid-c-arrays)

template <class T>
concept GlmVector = ScalarValue<typename T::value_type> && requires {
    typename T::bool_type;
    T::length();
};

template <class T>
concept GlmMatrix = ScalarValue<typename T::value_type> && requires {
    T::col_type::length();
};

template <GlmVector T>
struct ValueTraits<T> : Vector<typename T::value_type, T::length()> {};

template <GlmMatrix T>
struct ValueTraits<T> : Matrix<typename T::value_type, T::length(), T::col_type::length()> {};

/// A C++ type that stands for one scalar, vector or matrix.
template <class T>
concept Value = std::is_trivially_copyable_v<T> &&
                sizeof(T) == ValueTraits<T>::type.components() * sizeof(typename ValueTraits<T>::Component);

template <Value T>
constexpr bool fits(Type type) {
    constexpr Type own = ValueTraits<T>::type;
    return ValueTraits<T>::has_shape ? own == type : own.scalar == type.scalar && own.components() == type.components();
}

template <class T, Type... Types>
concept ValueOf = Value<T> &&(fits<T>(Types) || ...);

/// GLSL's types by name. A sampler or image is an `int_`: its unit.
namespace types {
constexpr Type float_{Scalar::float_}, vec2{Scalar::float_, 2}, vec3{Scalar::float_, 3}, vec4{Scalar::float_, 4};
constexpr Type int_{Scalar::int_}, ivec2{Scalar::int_, 2}, ivec3{Scalar::int_, 3}, ivec4{Scalar::int_, 4};
constexpr Type uint_{Scalar::uint_}, uvec2{Scalar::uint_, 2}, uvec3{Scalar::uint_, 3}, uvec4{Scalar::uint_, 4};
constexpr Type bool_{Scalar::bool_}, bvec2{Scalar::bool_, 2}, bvec3{Scalar::bool_, 3}, bvec4{Scalar::bool_, 4};
constexpr Type double_{Scalar::double_}, dvec2{Scalar::double_, 2}, dvec3{Scalar::double_, 3},
    dvec4{Scalar::double_, 4};
constexpr Type mat2{Scalar::float_, 2, 2}, mat2x3{Scalar::float_, 3, 2}, mat2x4{Scalar::float_, 4, 2};
constexpr Type mat3x2{Scalar::float_, 2, 3}, mat3{Scalar::float_, 3, 3}, mat3x4{Scalar::float_, 4, 3};
constexpr Type mat4x2{Scalar::float_, 2, 4}, mat4x3{Scalar::float_, 3, 4}, mat4{Scalar::float_, 4, 4};
constexpr Type dmat2{Scalar::double_, 2, 2}, dmat2x3{Scalar::double_, 3, 2}, dmat2x4{Scalar::double_, 4, 2};
constexpr Type dmat3x2{Scalar::double_, 2, 3}, dmat3{Scalar::double_, 3, 3}, dmat3x4{Scalar::double_, 4, 3};
constexpr Type dmat4x2{Scalar::double_, 2, 4}, dmat4x3{Scalar::double_, 3, 4}, dmat4{Scalar::double_, 4, 4};
}  // namespace types

}  // namespace shv
