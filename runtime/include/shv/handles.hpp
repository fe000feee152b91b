// The constants that a generated header is made of.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <span>
#include <string_view>

#include "shv/types.hpp"

namespace shv {

using Mask = std::uint64_t;
using Bytes = std::span<const std::byte>;

struct Program {
    std::uint32_t index = ~std::uint32_t{0};
    /// Of the pack that the header was generated with.
    std::uint32_t interface_id = 0;

    constexpr explicit operator bool() const { return index != ~std::uint32_t{0}; }
};

/// A uniform whose type is checked when it is set, as one found by name is.
struct alignas(8) AnyUniform {  // so that GCC returns it in registers, and not by way of the stack
    std::uint32_t index = ~std::uint32_t{0};
    std::uint32_t element = 0;
    /// As in Program. A library refuses the handles of another pack.
    std::uint32_t interface_id = 0;

    constexpr explicit operator bool() const { return index != ~std::uint32_t{0}; }
};

/// It has several types if programs or variants declare the name differently.
template <Type... Types>
struct Uniform : AnyUniform {};

template <Type... Types>
struct UniformArray : AnyUniform {
    constexpr Uniform<Types...> operator[](std::size_t position) const { return {from(position)}; }
    /// The elements from `position` on.
    [[nodiscard]] constexpr UniformArray from(std::size_t position) const {
        constexpr std::uint32_t last = ~std::uint32_t{0};  // wrapping round would give another element
        return {
            {index, position > last - element ? last : element + static_cast<std::uint32_t>(position), interface_id}};
    }
};

/// The handles of an array of structs or of arrays. An index past its end gives empty ones, which `set` reports.
template <class Element, std::size_t Count>
struct HandleArray : std::array<Element, Count> {
    constexpr const Element& operator[](std::size_t position) const {
        return position < Count ? this->data()[position] : past_the_end;
    }

private:
    static constexpr Element past_the_end{};
};

/// An effect with `Count` values.
template <std::size_t Count>
struct Choice {
    unsigned bit;
    std::array<std::string_view, Count> values;

    /// The mask for one of its values, as the project file writes it: LIGHTS(2), LIGHTS(false), QUALITY("high").
    /// One that it lacks does not compile.
    consteval Mask operator()(std::string_view value) const { return at(position_of(value)); }
    consteval Mask operator()(const char* value) const { return (*this)(std::string_view(value)); }
    consteval Mask operator()(bool value) const { return (*this)(value ? "1" : "false"); }
    consteval Mask operator()(int value) const {
        std::array<char, 12> digits{};
        std::size_t first = digits.size();
        for (long long rest = value < 0 ? -static_cast<long long>(value) : value; rest != 0 || first == digits.size();
             rest /= 10) {
            digits[--first] = static_cast<char>('0' + rest % 10);
        }
        if (value < 0) digits[--first] = '-';
        return (*this)(std::string_view(digits.data() + first, digits.size() - first));
    }

    /// The mask for the value at a position in the list; past the end, for the last. It never touches other bits.
    [[nodiscard]] constexpr Mask at(std::size_t position) const {
        return Mask{position < Count ? position : Count - 1} << bit;
    }
    [[nodiscard]] constexpr Mask bits() const { return Mask{std::bit_ceil(Count) - 1} << bit; }
    [[nodiscard]] constexpr std::size_t position_in(Mask mask) const {
        return static_cast<std::size_t>((mask & bits()) >> bit);
    }
    /// `mask` with this effect's value replaced by the one in `value`.
    [[nodiscard]] constexpr Mask replace(Mask mask, Mask value) const { return (mask & ~bits()) | (value & bits()); }

private:
    static std::size_t the_effect_has_no_such_value() { return 0; }  // not constexpr, so that a call is an error

    [[nodiscard]] consteval std::size_t position_of(std::string_view value) const {
        for (std::size_t position = 0; position < Count; ++position) {
            if (values[position] == value) return position;
        }
        return the_effect_has_no_such_value();
    }
};

}  // namespace shv
