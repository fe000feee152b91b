#include "project/settings.hpp"

#include <bit>
#include <utility>

namespace shv::tool {
namespace {

template <class T>
void append_all(std::vector<T>& list, const std::vector<T>& more) {
    list.insert(list.end(), more.begin(), more.end());
}

bool mentions(std::string_view text, std::string_view word) {
    for (std::size_t at = text.find(word); at != std::string_view::npos; at = text.find(word, at + 1)) {
        const std::size_t end = at + word.size();
        if ((at == 0 || !is_word_part(text[at - 1])) && (end == text.size() || !is_word_part(text[end]))) return true;
    }
    return false;
}

void check_effects(std::vector<const Effect*> effects) {
    // In file order, so that a clash is reported at the later of the two lines.
    std::ranges::stable_sort(effects, {}, [](const Effect* effect) { return effect->place.line; });
    for (std::size_t i = 0; i < effects.size(); ++i) {
        const Effect& effect = *effects[i];
        for (std::size_t before = 0; before < i; ++before) {
            const Effect& earlier = *effects[before];
            if (const std::uint64_t shared = earlier.mask() & effect.mask(); shared != 0) {
                throw Fatal(effect.place, concat("effects ", earlier.name, " and ", effect.name,
                                                 " overlap: both use bit ", std::countr_zero(shared)));
            }
            for (const std::string& macro : effect.macros) {
                if (earlier.defines(macro))
                    throw Fatal(effect.place, concat("'", macro, "' is already defined by effect ", earlier.name));
            }
        }
    }
}

}  // namespace

std::optional<std::string> Effect::text_of(std::string_view macro, std::size_t index) const {
    if (choices.empty()) return values[index];
    const auto found = choices[index].find(macro);
    return found == choices[index].end() ? std::nullopt : std::optional(found->second);
}

std::uint64_t Settings::bits_in(Mode mode) const {
    std::uint64_t bits = 0;
    for (const Effect& effect : effects) bits |= effect.mode == mode ? effect.mask() : 0;
    return bits;
}

Heading Settings::heading(Stage stage, const Target* target) const {
    Heading all;
    for (const Heading& each : headings) {
        if (each.stage.value_or(stage) != stage) continue;
        if (each.target && (target == nullptr || each.target != target->version)) continue;
        append_all(all.preludes, each.preludes);
        for (const Define& define : each.defines) {
            std::erase_if(all.defines, [&](const Define& old) { return old.macro() == define.macro(); });
            if (define.text) all.defines.push_back(define);
        }
    }
    return all;
}

void Settings::refine(const Settings& own) {
    for (Effect& effect : std::exchange(effects, own.effects)) {
        const bool is_taken = std::ranges::any_of(own.effects, [&](const Effect& other) {
            return other.name == effect.name || (other.mask() & effect.mask()) != 0;
        });
        const bool has_moved = std::ranges::count(own.effects, effect.name, &Effect::name) != 0;
        if (is_taken && !has_moved)
            std::erase_if(rules, [&](const Rule& rule) { return mentions(rule.text, effect.name); });
        if (!has_moved) (is_taken ? replaced : effects).push_back(std::move(effect));
    }
    std::ranges::sort(effects, {}, &Effect::bit);
    std::erase_if(derived,
                  [&](const Derived& old) { return std::ranges::count(own.derived, old.name, &Derived::name) != 0; });
    append_all(derived, own.derived);
    append_all(rules, own.rules);
    append_all(headings, own.headings);
    include_dirs.insert(include_dirs.begin(), own.include_dirs.begin(), own.include_dirs.end());
    if (!own.targets.empty()) targets = own.targets;
    if (!own.dynamic_mask.empty()) dynamic_mask = own.dynamic_mask;
    for (std::size_t i = 0; i < own_numbers.size(); ++i) {
        for (const auto& [name, number] : own.own_numbers[i]) own_numbers[i][name] = number;
    }
    for (std::size_t i = 0; i < limits.size(); ++i) limits[i] = own.limits[i] ? own.limits[i] : limits[i];
}

void Settings::check() const {
    std::vector<const Effect*> all;
    for (const Effect& effect : effects) {
        all.push_back(&effect);
        if (!dynamic_mask.empty() && effect.mode == Mode::dynamic && effect.bit + effect.width > 32)
            throw Fatal(effect.place, concat("dynamic_mask holds only bits 0 to 31, so it cannot hold ", effect.name));
    }
    check_effects(all);
    for (const Heading& each : headings) {
        for (const Define& define : each.defines) {
            if (!define.text) continue;
            for (const Effect& effect : effects) {
                if (effect.defines(define.macro()))
                    throw Fatal(define.place,
                                concat("'", define.macro(), "' is already defined by effect ", effect.name));
            }
            if (std::ranges::count(derived, define.macro(), &Derived::name) != 0)
                throw Fatal(define.place, concat("'", define.macro(), "' is already defined in [derived]"));
        }
    }
}

}  // namespace shv::tool
