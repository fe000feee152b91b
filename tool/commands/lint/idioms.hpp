// The patterns that `lint` knows. Each gives a rewrite only where the types make it mean the same.
#pragma once

#include "commands/lint/scope.hpp"

namespace shv::tool::lint {

struct Advice {
    std::string_view check;
    std::string message;
    /// For the whole expression, and fit for any place that it could stand in. Empty if more must change than that.
    std::string replacement{};
};

using Finding = std::optional<Advice>;

/// normalize, clamp, mix, dot and square roots that are only compared.
Finding find_arithmetic(const Scope& scope, const Node& node);

/// min, max, clamp and step, in `test ? yes : no` or an `if` that comes to the same.
Finding find_selection(const Scope& scope, const Node& test, const Node& yes, const Node& no);
Finding find_step(const Scope& scope, const Node& node);

/// A w-divide or a depth compare that the sampler could do.
Finding find_sampling(const Scope& scope, const Node& node);

/// "this is a hand-written NAME", unless the shader has taken the name for something of its own.
Finding hand_written(const Scope& scope, std::string_view function, std::string replacement,
                     std::string_view proviso = {});

/// `clamp(x, low, high)`, if GLSL has it for these operands.
Finding as_clamp(const Scope& scope, const Node& x, const Node& low, const Node& high);

/// A comparison as `lesser < greater` or `lesser <= greater`.
struct Order {
    const Node* lesser;
    const Node* greater;
    bool is_strict;
};
std::optional<Order> order_of(const Node& node);

}  // namespace shv::tool::lint
