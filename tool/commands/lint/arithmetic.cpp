#include "commands/lint/idioms.hpp"

namespace shv::tool::lint {
namespace {

using Kind = Node::Kind;
using Pair = std::pair<const Node*, const Node*>;

/// The operands of `a + b` or `a * b`, both ways round; nothing for another node.
std::vector<Pair> either_way(const Node& node, std::string_view symbol) {
    if (!node.is(symbol)) return {};
    return {{node.parts[0], node.parts[1]}, {node.parts[1], node.parts[0]}};
}

class Arithmetic {
public:
    explicit Arithmetic(const Scope& scope) : scope_(scope) {}

    [[nodiscard]] Finding normalize(const Node& node) const {
        const auto finding = [&](const Node& vector, std::string_view prefix = {}) {
            return hand_written(scope_, "normalize", concat(prefix, "normalize(", scope_.spell(vector), ')'));
        };
        if ((node.is("/") || node.is("/=")) && is_length_of(node[1], node[0]))
            return finding(node[0], node.is("/=") ? scope_.spell(node[0]) + " = " : "");
        for (const auto& [vector, factor] : either_way(node, "*")) {
            const bool is_inverse =
                (calls(*factor, "inversesqrt", 1) && is_square_of((*factor)[0], *vector)) ||
                (factor->is("/") && (*factor)[0].value() == 1.0 && is_length_of((*factor)[1], *vector));
            if (is_inverse) return finding(*vector);
        }
        return {};
    }

    [[nodiscard]] Finding clamp(const Node& node) const {
        const bool is_min = calls(node, "min", 2);
        if (!is_min && !calls(node, "max", 2)) return {};
        for (std::size_t side = 0; side < 2; ++side) {
            const Node& inner = node[side];
            if (!calls(inner, is_min ? "max" : "min", 2)) continue;
            const std::size_t x = inner[0].value() ? 1 : 0;
            return is_min ? as_clamp(scope_, inner[x], inner[1 - x], node[1 - side])
                          : as_clamp(scope_, inner[x], node[1 - side], inner[1 - x]);
        }
        return {};
    }

    [[nodiscard]] Finding mix(const Node& node) const {
        for (const auto& [start, end] : either_way(node, "+")) {
            for (const auto& [to, share] : either_way(*end, "*")) {
                if (to->is("-") && same((*to)[1], *start)) {
                    if (Finding found = as_mix(*start, (*to)[0], *share)) return found;
                }
                for (const auto& [from, rest] : either_way(*start, "*")) {
                    if (rest->is("-") && (*rest)[0].value() == 1.0 && same((*rest)[1], *share))
                        return as_mix(*from, *to, *share);
                }
            }
        }
        return {};
    }

    [[nodiscard]] Finding dot(const Node& node) const {
        const std::optional<std::array<std::string, 2>> operands = dot_operands(node);
        return operands ? hand_written(scope_, "dot", concat("dot(", join(*operands, ", "), ')')) : std::nullopt;
    }

    [[nodiscard]] Finding compared_root(const Node& node) const {
        if (!order_of(node) || (!squared(node[0]) && !squared(node[1]))) return {};
        std::array<std::string, 2> sides;
        for (std::size_t side = 0; side < 2; ++side) {
            const std::optional<std::string> square =
                squared(node[side]) ? squared(node[side]) : signed_square(node[side]);
            if (!square) return {};
            sides[side] = *square;
        }
        return Advice{"sqrt", "this square root is taken only to compare",
                      concat(sides[0], ' ', node.text, ' ', sides[1])};
    }

private:
    [[nodiscard]] bool calls(const Node& node, std::string_view function, std::size_t arguments) const {
        return node.calls(function, arguments) && scope_.is_builtin(function);
    }

    [[nodiscard]] bool is_square_of(const Node& node, const Node& vector) const {
        if (!scope_.shape(vector).is_real_vector()) return false;
        if (calls(node, "dot", 2)) return same(node[0], vector) && same(node[1], vector);
        return dot_operands(node) == std::array{scope_.spell(vector), scope_.spell(vector)};
    }

    [[nodiscard]] bool is_length_of(const Node& node, const Node& vector) const {
        if (calls(node, "length", 1)) return same(node[0], vector) && scope_.shape(vector).is_real_vector();
        if (calls(node, "sqrt", 1)) return is_square_of(node[0], vector);
        return false;
    }

    [[nodiscard]] Finding as_mix(const Node& from, const Node& to, const Node& share) const {
        const Shape shape = scope_.shape(from);
        if (!shape.is_real() || scope_.shape(to) != shape ||
            (scope_.shape(share) != shape && scope_.shape(share) != real_scalar))
            return {};
        return hand_written(scope_, "mix",
                            concat("mix(", scope_.spell(from), ", ", scope_.spell(to), ", ", scope_.spell(share), ')'));
    }

    /// One operand of a dot product, collected term by term: components of one vector, or numbers.
    struct Operand {
        const Node* vector = nullptr;
        std::string components;
        std::vector<std::string> numbers;
    };

    [[nodiscard]] bool fits(const Operand& operand, const Node& factor) const {
        if (factor.value()) return operand.vector == nullptr && scope_.shape(factor) == real_scalar;
        if (factor.kind != Kind::member || factor.text.size() != 1 || !scope_.shape(factor[0]).is_real_vector() ||
            !operand.numbers.empty())
            return false;
        if (operand.vector == nullptr) return true;
        const auto set_of = [](char component) { return std::string_view("xyzwrgbastpq").find(component) / 4; };
        return same(*operand.vector, factor[0]) && !contains(operand.components, factor.text) &&
               set_of(operand.components[0]) == set_of(factor.text[0]);
    }

    bool add_terms(const Node& node, std::array<Operand, 2>& operands) const {
        if (node.is("+")) return add_terms(node[0], operands) && add_terms(node[1], operands);
        for (const auto& [left, right] : either_way(node, "*")) {
            if (left->value() || !fits(operands[0], *left) || !fits(operands[1], *right)) continue;
            for (const auto& [operand, factor] : {std::pair(&operands[0], left), {&operands[1], right}}) {
                if (factor->value()) {
                    operand->numbers.push_back(scope_.spell(*factor));
                } else {
                    operand->vector = factor->parts[0];
                    operand->components += factor->text;
                }
            }
            return true;
        }
        return false;
    }

    [[nodiscard]] std::optional<std::array<std::string, 2>> dot_operands(const Node& node) const {
        std::array<Operand, 2> operands;
        if (!node.is("+") || !add_terms(node, operands)) return {};
        const auto spell = [&](const Operand& operand) {
            if (operand.vector == nullptr)
                return concat("vec", operand.numbers.size(), '(', join(operand.numbers, ", "), ')');
            const auto rows = static_cast<std::size_t>(scope_.shape(*operand.vector).rows);
            const bool is_whole = std::ranges::any_of(std::array{"xyzw", "rgba", "stpq"}, [&](std::string_view all) {
                return all.substr(0, rows) == operand.components;
            });
            return is_whole ? scope_.spell(*operand.vector)
                            : concat(scope_.spell(*operand.vector, binding::postfix), '.', operand.components);
        };
        return std::array{spell(operands[0]), spell(operands[1])};
    }

    /// What a call takes the square root of.
    [[nodiscard]] std::optional<std::string> squared(const Node& node) const {
        if (node.kind != Kind::call || node.parts.empty() || !scope_.is_builtin("dot")) return {};
        const Shape shape = scope_.shape(node[0]);
        if (calls(node, "sqrt", 1) && shape == real_scalar) return scope_.spell(node[0], binding::sum);
        std::string vector;
        if (calls(node, "length", 1)) vector = scope_.spell(node[0]);
        if (calls(node, "distance", 2))
            vector = concat(scope_.spell(node[0], binding::sum), " - ", scope_.spell(node[1], binding::product));
        if (vector.empty() || !shape.is_real_vector()) return {};
        return concat("dot(", vector, ", ", vector, ')');
    }

    /// `r * abs(r)` keeps the order for a negative r too. The squares of literals must stay in mediump's range in ES.
    [[nodiscard]] std::optional<std::string> signed_square(const Node& node) const {
        if (scope_.shape(node) != real_scalar || !scope_.is_builtin("abs")) return {};
        const std::optional<double> value = node.value();
        const double reach = scope_.has_version(110, 1000) ? 1e15 : 100;
        if (value && *value != 0 && (*value < 1 / reach || *value > reach)) return {};
        if (value == 0.0 || value == 1.0) return scope_.spell(node);
        return concat(scope_.spell(node, binding::product), " * ",
                      value ? scope_.spell(node) : concat("abs(", scope_.spell(node), ')'));
    }

    const Scope& scope_;
};

}  // namespace

Finding hand_written(const Scope& scope, std::string_view function, std::string replacement, std::string_view proviso) {
    if (!scope.is_builtin(function)) return {};
    return Advice{function, concat("this is a hand-written ", function, proviso), std::move(replacement)};
}

Finding find_arithmetic(const Scope& scope, const Node& node) {
    const Arithmetic arithmetic(scope);
    for (const auto idiom :
         {&Arithmetic::normalize, &Arithmetic::clamp, &Arithmetic::mix, &Arithmetic::dot, &Arithmetic::compared_root}) {
        if (Finding found = (arithmetic.*idiom)(node)) return found;
    }
    return {};
}

}  // namespace shv::tool::lint
