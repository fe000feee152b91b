#include "project/describe.hpp"

#include <bit>

#include "base/condition/arithmetic.hpp"
#include "base/condition/normal_form.hpp"
#include "base/condition/queries.hpp"

namespace shv::tool {
namespace {

std::string grouped(const std::vector<std::string>& parts, std::string_view joint, bool nested) {
    const std::string text = join(parts, joint);
    return nested && parts.size() > 1 ? concat("(", text, ")") : text;
}

std::string has_value(const Effect& effect, std::size_t index) {
    const bool zero_is_ambiguous = effect.has_value({}) && effect.has_value("0");
    const std::optional<std::string>& value = effect.values[index];
    if (!value) return zero_is_ambiguous ? concat("!defined(", effect.name, ")") : concat(effect.name, " == 0");
    if (zero_is_ambiguous && *value == "0") return concat("(defined(", effect.name, ") && ", effect.name, " == 0)");
    const bool is_integer =
        integer_literal(std::string_view(*value).substr(value->starts_with('-') ? 1 : 0)).has_value();
    return is_integer ? concat(effect.name, " == ", *value) : concat(effect.name, " == \"", *value, "\"");
}

/// What a cube demands of each effect and driver macro, or with `negated` the opposite of each demand.
std::vector<std::string> demands(const Cube& cube, const EffectSpace& space, bool negated) {
    std::vector<std::string> parts;
    const std::uint64_t on = mask_of(cube.on);
    const std::uint64_t fixed = on | mask_of(cube.off);
    for (const Effect& effect : space.settings().effects) {
        if ((fixed & effect.mask()) == 0) continue;
        if (effect.is_switch) {
            parts.push_back(concat(cube.on[effect.bit] == negated ? "!" : "", effect.name));
            continue;
        }
        std::vector<std::string> values;
        std::string other;
        for (std::uint64_t index = 0; index < effect.values.size(); ++index) {
            const bool fits = (((index << effect.bit) ^ on) & fixed & effect.mask()) == 0;
            (fits != negated ? values.emplace_back() : other) = has_value(effect, index);
        }
        if (const std::string equals = effect.name + " == ";
            values.size() > 1 && values.size() + 1 == effect.values.size() && other.starts_with(equals))
            values = {concat(effect.name, " != ", other.substr(equals.size()))};
        parts.push_back(values.empty() ? "0" : grouped(values, " || ", !negated));
    }
    for (std::size_t i = 0; i < space.driver_macros().size(); ++i) {
        if (!cube.on[mask_bits + i] && !cube.off[mask_bits + i]) continue;
        parts.push_back(
            concat(cube.on[mask_bits + i] == negated ? "!" : "", "defined(", space.driver_macros()[i], ")"));
    }
    return parts;
}

/// The cubes as a sum of products, or their negation as a product of sums, with common demands pulled out.
std::string write(std::vector<Cube> cubes, const EffectSpace& space, bool negated) {
    const std::string_view inner = negated ? " || " : " && ";
    const std::string_view outer = negated ? " && " : " || ";
    Cube common = cubes.front();
    for (const Cube& cube : cubes) common = {common.on & cube.on, common.off & cube.off};
    std::vector<std::string> factors = demands(common, space, negated);
    if (cubes.size() == 1) return join(factors, inner);

    std::ranges::stable_sort(cubes, {}, [](const Cube& cube) { return std::countr_zero(mask_of(cube.on | cube.off)); });
    std::vector<std::string> terms;
    for (const Cube& cube : cubes) {
        const std::vector<std::string> parts = demands({cube.on & ~common.on, cube.off & ~common.off}, space, negated);
        const bool hides_sum = negated && parts.size() == 1 && contains(parts[0], " || ");
        terms.push_back(hides_sum ? concat("(", parts[0], ")") : grouped(parts, inner, true));
    }
    factors.push_back(grouped(terms, outer, !factors.empty()));
    return join(factors, inner);
}

Description shorter_form(Cond lower, Cond upper, const EffectSpace& space, std::size_t most_terms) {
    const SumOfProducts sum = sum_of_products(lower, upper, most_terms);
    Description best{write(sum.cubes, space, false), sum.complete};
    if (sum.cubes.size() == 1) return best;
    const SumOfProducts opposite = sum_of_products(!upper, !lower, most_terms);
    if (!opposite.complete) return best;
    std::string product = write(opposite.cubes, space, true);
    return !best.complete || product.size() < best.text.size() ? Description{std::move(product), true} : best;
}

}  // namespace

Description describe(Cond cond, const EffectSpace& space, std::size_t most_terms) {
    if (!cond.possible()) return {"0"};
    if (!(!cond).possible()) return {"1"};
    return shorter_form(cond, cond, space, most_terms);
}

Description describe_briefly(Cond cond, const EffectSpace& space, std::size_t most_terms) {
    Description plain = describe(cond, space, most_terms);
    if (space.legal() == Cond::always() || !contains(plain.text, " ")) return plain;
    // Variants that the rules exclude may go either way, which often allows a shorter expression.
    Description relaxed = shorter_form(cond & space.legal(), cond | !space.legal(), space, most_terms);
    return relaxed.complete && (!plain.complete || relaxed.text.size() < plain.text.size()) ? relaxed : plain;
}

// A value that could be read as something else makes the whole mask a number.
std::string mask_names(std::uint64_t mask, const Settings& settings) {
    const auto is_ambiguous = [](const Effect& effect, const std::string& value) {
        const std::string_view outside = std::string_view(value).substr(0, value.find('('));
        return value.find_first_of("\r\n") != std::string::npos || outside.find_first_of(",|") != std::string::npos ||
               (value.find_first_of(",|") != std::string::npos && !value.ends_with(')')) || trim(value) != value ||
               std::ranges::count(effect.values, value) > 1;
    };
    std::vector<std::string> names;
    for (const Effect& effect : settings.effects) {
        const std::uint64_t index = (mask & effect.mask()) >> effect.bit;
        if (index == 0) continue;
        for (std::size_t i = 0; i < effect.values.size() && !effect.is_switch; ++i) {
            if (is_ambiguous(effect, effect.value_name(i))) return std::to_string(mask);
        }
        names.push_back(effect.is_switch ? effect.name : concat(effect.name, "=", effect.value_name(index)));
    }
    return names.empty() ? "0" : join(names, ",");
}

}  // namespace shv::tool
