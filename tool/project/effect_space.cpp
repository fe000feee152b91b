#include "project/effect_space.hpp"

#include "base/condition/arithmetic.hpp"
#include "base/condition/queries.hpp"
#include "glsl/lexer.hpp"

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

/// An operand of a rule that is not an effect.
std::int64_t constant_in(const Rule& rule, const Name& name, const Settings& settings) {
    if (name.is("true") || name.is("false")) return name.is("true") ? 1 : 0;
    const std::string_view text =
        name.kind == TokenKind::string ? name.text.substr(1, name.text.size() - 2) : name.text;
    const auto has_it = [&](const Effect& effect) { return effect.has_value(std::string(text)); };
    const bool is_value =
        std::ranges::any_of(settings.effects, has_it) || std::ranges::any_of(settings.replaced, has_it);
    if (is_value || integer_literal(name.text)) return number_for(text);

    std::vector<std::string_view> known;
    for (const Effect& effect : settings.effects) {
        if (effect.defines(text)) {
            throw Fatal(rule.place, concat("rules use the names of effects: write ", effect.name, " for ", text));
        }
        known.push_back(effect.name);
    }
    throw Fatal(rule.place, concat("'", text, "' in this rule is not an effect", suggestion(text, known)));
}

}  // namespace

EffectSpace::EffectSpace(const Settings& settings, Names& names, std::size_t case_limit)
    : settings_(settings), names_(names), diagrams_(case_limit) {
    for (const Rule& rule : settings.rules) rules_.push_back(read(rule));
    Cond legal = Cond::always();
    for (const Effect& effect : settings.effects) {
        if (effect.values.size() != std::size_t{1} << effect.width) legal &= index_of(effect).domain();
    }
    for (std::size_t i = 0; i < rules_.size(); ++i) {
        try {
            legal &= rules_[i];
        } catch (const LimitExceeded& limit) {
            throw Fatal(settings.rules[i].place, limit.what());
        }
        if (legal == Cond::never()) {
            throw Fatal(settings.rules[i].place, concat("no combination of effects satisfies this rule",
                                                        rules_[i] == legal ? "" : " together with those before it"));
        }
    }
    for (const Derived& derived : settings.derived) holds(derived);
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
    const std::uint64_t bits = settings_.bits_in(Mode::define) | settings_.bits_in(Mode::constant);
    const bool has_dynamic = settings_.bits_in(Mode::dynamic) != 0;
    return count(has_dynamic ? project_onto(masks & legal(), bits) : masks & legal(),
                 static_cast<unsigned>(std::popcount(bits)));
}

Cond EffectSpace::holds(const Derived& derived) {
    const auto [known, is_new] = derived_.try_emplace(&derived);
    if (!is_new && !known->second) throw Fatal(derived.when.place, concat(derived.name, " is derived from itself"));
    if (!is_new) return *known->second;
    const Nesting nesting(depth_, "derived effects");
    const Cond when = read(derived.when);
    const std::uint64_t bits = mask_of(support(when));
    for (const Effect& effect : settings_.effects) {
        if (effect.mode == Mode::define || (effect.mask() & bits) == 0) continue;
        throw Fatal(derived.when.place, concat(derived.name, " is a macro for #ifdef, so it cannot depend on ",
                                               effect.name, ", whose mode is ", pack::name_of(effect.mode)));
    }
    return *(known->second = when);
}

/// `valued` loses the indices that no value has. They are not variants, so a rule need not make sense there.
Fact<Number> EffectSpace::operand(const Rule& rule, const Name& name, bool only_defined, Cond& valued) {
    const auto& effects = settings_.effects;
    auto effect = std::ranges::find(effects, name.text, &Effect::name);
    const bool is_macro = effect == effects.end();
    if (const auto derived = std::ranges::find(settings_.derived, name.text, &Derived::name);
        is_macro && derived != settings_.derived.end()) {
        return truth(Cond::always(), holds(*derived)).map([](bool on) { return Number(on ? 1 : 0); });
    }
    const auto is_choice = [&](const Effect& e) { return !e.choices.empty() && e.defines(name.text); };
    if (is_macro) effect = std::ranges::find_if(effects, is_choice);
    if (effect == effects.end()) {
        const bool is_replaced =
            std::ranges::any_of(settings_.replaced, [&](const Effect& e) { return name.is(e.name) || is_choice(e); });
        return {Cond::always(), is_replaced ? 0 : constant_in(rule, name, settings_)};
    }
    const Fact<std::size_t> indices = index_of(*effect);
    valued &= indices.domain();
    return indices.map([&](std::size_t index) {
        const std::optional<std::string> value = is_macro ? effect->text_of(name.text, index) : effect->values[index];
        return Number(!value ? 0 : only_defined ? 1 : number_for(*value));
    });
}

Cond EffectSpace::read(const Rule& rule) try {
    std::vector<Term> terms;
    Cond valued = Cond::always();
    bool after_defined = false;
    for (const Lexeme& lexeme : lex_inline(rule.text, names_)) {
        const Name& name = *lexeme.name;
        if (name.is("defined")) {
            after_defined = true;
        } else if (name.kind == TokenKind::punctuator || name.kind == TokenKind::stray) {
            terms.push_back({Cond::always(), name.text, {}});
        } else {
            for (const auto& [when, value] : operand(rule, name, std::exchange(after_defined, false), valued))
                terms.push_back({when, {}, value});
        }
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
