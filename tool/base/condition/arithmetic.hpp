// C integer expressions on facts. `#if`, the project's rules and GLSL constants all go through here.
#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "base/condition/fact.hpp"

namespace shv::tool {

/// Empty where there is no result, as after a division by zero or with an operand that is not known.
using Number = std::optional<std::int64_t>;

/// An operator or parenthesis, or else (when `symbol` is empty) an operand. It is there only in `when`.
struct Term {
    Cond when;
    std::string_view symbol;
    Number value;
};

enum class Arithmetic : std::uint8_t {
    preprocessor,  ///< 64-bit and signed
    glsl,          ///< gives a result only where 32-bit int and uint would agree with it
};

struct Evaluation {
    Fact<Number> value;
    Cond malformed;  ///< where the terms are not an expression; `value` leaves these variants out
};

Evaluation evaluate(const std::vector<Term>& terms, Cond when, Arithmetic arithmetic);

/// A decimal, octal or hexadecimal literal with an optional suffix of u and l.
Number integer_literal(std::string_view text);

}  // namespace shv::tool
