#include "project/effect_space.hpp"

#include "condition/arithmetic.hpp"
#include "condition/queries.hpp"
#include "source/lexer.hpp"

namespace shv::tool {
namespace {

/// What a value counts as in a rule. One that is no integer equals only itself.
std::int64_t number_for(std::string_view value) {
    const bool negative = value.starts_with('-');
    if (const Number number = integer_literal(value.substr(negative ? 1 : 0))) {
        return negative ? static_cast<std::int64_t>(0 - static_cast<std::uint64_t>(*number)) : *number;
    }
    return static_cast<std::int64_t>(hash_text(value) >> 2 | Hash{1} << 61);
}

const Effect* effect_named(const Project& project, std::string_view name) {
    const auto found = std::ranges::find(project.effects, name, &Effect::name);
    return found == project.effects.end() ? nullptr : &*found;
}

/// An operand of a rule that is not an effect.
std::int64_t constant_in(const Rule& rule, const Name& name, const Project& project) {
    if (name.is("true") || name.is("false")) return name.is("true") ? 1 : 0;
    const std::string_view text =
        name.kind == TokenKind::string ? name.text.substr(1, name.text.size() - 2) : name.text;
    const bool is_value =
        std::ranges::any_of(project.effects, [&](const Effect& effect) { return effect.has_value(std::string(text)); });
    if (is_value || integer_literal(name.text)) return number_for(text);

    std::vector<std::string_view> known;
    for (const Effect& effect : project.effects) {
        if (std::ranges::find(effect.macros, text) != effect.macros.end()) {
            throw Fatal(rule.place, concat("rules use the names of effects: write ", effect.name, " for ", text));
        }
        known.push_back(effect.name);
    }
    throw Fatal(rule.place, concat("'", text, "' in this rule is not an effect", suggestion(text, known)));
}

}  // namespace

EffectSpace::EffectSpace(const Project& project, Names& names, std::size_t case_limit)
    : project_(project), diagrams_(case_limit) {
    for (const Rule& rule : project.rules) rules_.push_back(read_rule(rule, names));
    Cond legal = Cond::always();
    for (const Effect& effect : project.effects) {
        if (effect.values.size() != std::size_t{1} << effect.width) legal &= index_of(effect).domain();
    }
    for (std::size_t i = 0; i < rules_.size(); ++i) {
        try {
            legal &= rules_[i];
        } catch (const LimitExceeded& limit) {
            throw Fatal(project.rules[i].place, limit.what());
        }
        if (legal == Cond::never()) {
            throw Fatal(project.rules[i].place, concat("no combination of effects satisfies this rule",
                                                       rules_[i] == legal ? "" : " together with those before it"));
        }
    }
    diagrams_.set_legal(legal);
}

Fact<std::size_t> EffectSpace::index_of(const Effect& effect) {
    Fact<std::size_t> indices;
    for (std::size_t index = 0; index < effect.values.size(); ++index) {
        Cond when = Cond::always();
        for (unsigned bit = 0; bit < effect.width; ++bit) {
            const Cond on = diagrams_.variable(effect.bit + bit);
            when &= (index >> bit & 1) != 0 ? on : !on;
        }
        indices.add(when, index);
    }
    return indices;
}

Cond EffectSpace::driver_defines(std::string_view macro) {
    if (std::ranges::find(driver_macros_, macro) == driver_macros_.end()) {
        if (driver_macros_.size() == limits::driver_macros) {
            throw LimitExceeded("this program tests too many driver macros", limits::driver_macros);
        }
        driver_macros_.emplace_back(macro);
    }
    return tested_driver_macro(macro);
}

Cond EffectSpace::tested_driver_macro(std::string_view macro) {
    const auto found = std::ranges::find(driver_macros_, macro);
    if (found == driver_macros_.end()) return Cond::never();
    return diagrams_.variable(mask_bits + static_cast<unsigned>(found - driver_macros_.begin()));
}

std::uint64_t EffectSpace::count_variants(Cond masks) const {
    unsigned bits = 0;
    for (const Effect& effect : project_.effects) bits += effect.width;
    return count(masks & legal(), bits);
}

Cond EffectSpace::read_rule(const Rule& rule, Names& names) try {
    std::vector<Term> terms;
    bool after_defined = false;
    for (const Lexeme& lexeme : lex_inline(rule.text, names)) {
        const Name& name = *lexeme.name;
        if (name.is("defined")) {
            after_defined = true;
        } else if (name.kind == TokenKind::punctuator || name.kind == TokenKind::stray) {
            terms.push_back({Cond::always(), name.text, {}});
        } else if (const Effect* effect = effect_named(project_, name.text)) {
            for (const auto& [when, index] : index_of(*effect)) {
                const auto& value = effect->values[index];
                terms.push_back({when, {}, !value ? 0 : after_defined ? 1 : number_for(*value)});
            }
            after_defined = false;
        } else {
            terms.push_back({Cond::always(), {}, constant_in(rule, name, project_)});
        }
    }
    // Indices that no value has are not variants, so the rule need not make sense there.
    Cond valued = Cond::always();
    for (const Effect& effect : project_.effects) {
        if (!effect.is_switch && contains(rule.text, effect.name)) valued &= index_of(effect).domain();
    }
    const Evaluation result = evaluate(terms, valued, Arithmetic::preprocessor);
    if (result.malformed.possible()) {
        throw Fatal(rule.place, "this rule is not a C expression over effects, such as \"!NORMAL_MAP || LIT\"");
    }
    if (result.value.where([](Number n) { return !n; }).possible())
        throw Fatal(rule.place, "this rule divides by zero");
    return result.value.where([](Number n) { return n != 0; }) | !valued;
} catch (const LimitExceeded& limit) {
    throw Fatal(rule.place, limit.what());
}

}  // namespace shv::tool
