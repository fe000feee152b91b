#pragma once

#include <cstring>

#include "shv/types.hpp"

namespace shv {

/// The value of a run-time define: a number, a bool, or a vector or matrix of any type that a uniform takes.
struct Constant {
    Constant() = default;

    template <Value T>
    Constant(const T& value)
        : type(ValueTraits<T>::type), has_shape(ValueTraits<T>::has_shape) {  // NOLINT(*-explicit-*)
        std::array<typename ValueTraits<T>::Component, ValueTraits<T>::type.components()> parts{};
        std::memcpy(parts.data(), &value, sizeof value);
        for (std::size_t i = 0; i < parts.size(); ++i) components[i] = static_cast<double>(parts[i]);
    }

    /// Whole numbers of other widths, and enumerators.
    template <class T>
    requires(!Value<T> && (std::is_integral_v<T> || std::is_enum_v<T>)) Constant(T value)
        : components{static_cast<double>(value)} {}  // NOLINT(*-explicit-*)

    /// A vector from its components: `{0.5f, 1.f}`.
    template <ScalarValue S, std::same_as<S>... More>
    Constant(S first, S second, More... more) : Constant(std::array{first, second, more...}) {}

    Type type = types::int_;
    bool has_shape = true;
    std::array<double, 16> components{};
};

}  // namespace shv
