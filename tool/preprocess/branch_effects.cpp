#include "preprocess/branch_effects.hpp"

#include "preprocess/editor.hpp"

namespace shv::tool {
namespace {

constexpr std::string_view bit_prefix = "shv_bit";

std::string bit_test(const Effect& effect, unsigned bit, std::string_view engine_mask, Version version) {
    if (engine_mask.empty()) return concat(bit_prefix, bit);
    if (!version.is_legacy()) return concat("((uint(", engine_mask, ") & ", 1U << bit, "u) != 0u)");
    // These versions have no bit operators, and their drivers may keep an int in a float.
    if (bit >= 24)
        throw Fatal(effect.place, concat("in GLSL ", version.name(), ", dynamic_mask holds only bits 0 to 23"));
    return concat("(int(", engine_mask, ") / ", 1U << bit, " != int(", engine_mask, ") / ", 2U << bit, " * 2)");
}

}  // namespace

std::string constant_text(const Effect& effect, std::string_view macro, std::size_t index) {
    bool is_switch = effect.is_switch || !effect.choices.empty();
    bool is_real = false;
    for (std::size_t i = 0; i < effect.values.size(); ++i) {
        const std::string text = effect.text_of(macro, i).value_or("1");
        is_switch = is_switch && text == "1";
        is_real = is_real || contains(text, ".");
    }
    const std::optional<std::string> text = effect.text_of(macro, index);
    if (is_switch) return text ? "true" : "false";
    return text.value_or(is_real ? "0.0" : "0");
}

std::string dynamic_text(const Effect& effect, std::string_view macro, std::string_view engine_mask, Version version) {
    std::vector<std::string> texts;
    for (std::size_t index = 0; index < std::size_t{1} << effect.width; ++index) {
        const std::string text = constant_text(effect, macro, std::min(index, effect.values.size() - 1));
        texts.push_back(std::ranges::all_of(text, [](char c) { return is_word_part(c) || c == '.'; })
                            ? text
                            : concat('(', text, ')'));
    }
    for (unsigned bit = effect.bit; texts.size() > 1; ++bit) {
        const std::string test = bit_test(effect, bit, engine_mask, version);
        for (std::size_t i = 0; 2 * i < texts.size(); ++i) {
            const std::string off = texts[2 * i];
            const std::string on = texts[2 * i + 1];
            texts[i] = on == off                        ? on
                       : on == "true" && off == "false" ? test
                                                        : concat('(', test, " ? ", on, " : ", off, ')');
        }
        texts.resize(texts.size() / 2);
    }
    return texts[0];
}

void declare_effect_bits(StageText& text, Sources& sources) {
    std::map<unsigned, Cond> used;
    for (const Token& token : text.tokens) {
        if (const auto bit = effect_bit_of(token.name->text)) used[*bit] |= token.when;
    }
    TextEditor editor(text, sources);
    for (const auto& [bit, when] : used) editor.prepend(when, concat("uniform bool ", bit_prefix, bit, ';'));
    std::move(editor).apply();
}

std::optional<unsigned> effect_bit_of(std::string_view uniform) {
    if (!uniform.starts_with(bit_prefix)) return {};
    for (unsigned bit = 0; bit < mask_bits; ++bit) {
        if (uniform.substr(bit_prefix.size()) == std::to_string(bit)) return bit;
    }
    return {};
}

}  // namespace shv::tool
