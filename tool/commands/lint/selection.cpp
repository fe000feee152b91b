#include "commands/lint/idioms.hpp"

namespace shv::tool::lint {
namespace {

/// min, max and clamp take integers only from 130 and 300 es on.
bool can_be_ordered(const Scope& scope, Shape shape) {
    return shape.is_real() || (shape.rows > 0 && shape.scalar != Scalar::boolean && scope.has_version(130, 300));
}

/// 1 where the order holds, or with `inverted` where it does not.
Finding as_step(const Scope& scope, Order order, bool inverted) {
    if (scope.shape(*order.lesser) != real_scalar || scope.shape(*order.greater) != real_scalar ||
        !scope.is_builtin("step"))
        return {};
    // step(edge, x) is `edge <= x`, and `a < b` is the opposite of `b <= a`.
    if (order.is_strict) std::swap(order.lesser, order.greater);
    const std::string step = concat("step(", scope.spell(*order.lesser), ", ", scope.spell(*order.greater), ')');
    return Advice{"step", "this comparison is a step",
                  order.is_strict == inverted ? step : concat("(1.0 - ", step, ')')};
}

struct Bound {
    const Node* limit;
    const Node* other;
    bool is_low;
};

/// `x < limit ? limit : other`, or the same for an upper limit.
std::optional<Bound> bound_on(const Node& x, const Node& test, const Node& yes, const Node& no) {
    const std::optional<Order> order = order_of(test);
    if (order && same(*order->lesser, x) && same(*order->greater, yes)) return Bound{&yes, &no, true};
    if (order && same(*order->greater, x) && same(*order->lesser, yes)) return Bound{&yes, &no, false};
    return {};
}

}  // namespace

std::optional<Order> order_of(const Node& node) {
    if (node.kind != Node::Kind::binary || node.strength() != binding::comparison) return {};
    const std::size_t lesser = node.text[0] == '<' ? 0 : 1;
    return Order{node.parts[lesser], node.parts[1 - lesser], node.text.size() == 1};
}

Finding as_clamp(const Scope& scope, const Node& x, const Node& low, const Node& high) {
    const Shape shape = scope.shape(x);
    const Shape limits = scope.shape(low);
    if (!can_be_ordered(scope, shape) || scope.shape(high) != limits ||
        (limits != shape && limits != Shape{shape.scalar, 1}))
        return {};
    const bool is_known = low.value() && high.value();
    if (is_known && low.value() > high.value()) return {};
    return hand_written(
        scope, "clamp", concat("clamp(", scope.spell(x), ", ", scope.spell(low), ", ", scope.spell(high), ')'),
        is_known ? "" : concat(", as long as ", scope.spell(low), " is never above ", scope.spell(high)));
}

Finding find_selection(const Scope& scope, const Node& test, const Node& yes, const Node& no) {
    const std::optional<Order> order = order_of(test);
    if (!order) return {};
    if (no.kind == Node::Kind::choice) {
        const std::optional<Bound> outer = bound_on(no[2], test, yes, no);
        const std::optional<Bound> inner = bound_on(no[2], no[0], no[1], no[2]);
        if (outer && inner && outer->is_low != inner->is_low)
            return outer->is_low ? as_clamp(scope, no[2], yes, no[1]) : as_clamp(scope, no[2], no[1], yes);
    }
    const bool is_min = same(yes, *order->lesser) && same(no, *order->greater);
    const bool is_max = same(yes, *order->greater) && same(no, *order->lesser);
    if ((is_min || is_max) && scope.shape(yes) == scope.shape(no) && can_be_ordered(scope, scope.shape(yes))) {
        const std::string_view function = is_min ? "min" : "max";
        return hand_written(scope, function,
                            concat(function, '(', scope.spell(test[0]), ", ", scope.spell(test[1]), ')'));
    }
    if (scope.shape(yes) != real_scalar || scope.shape(no) != real_scalar) return {};
    if (yes.value() == 1.0 && no.value() == 0.0) return as_step(scope, *order, false);
    return yes.value() == 0.0 && no.value() == 1.0 ? as_step(scope, *order, true) : std::nullopt;
}

Finding find_step(const Scope& scope, const Node& node) {
    const std::optional<Order> order = node.calls("float", 1) ? order_of(node[0]) : std::nullopt;
    return order ? as_step(scope, *order, false) : std::nullopt;
}

}  // namespace shv::tool::lint
