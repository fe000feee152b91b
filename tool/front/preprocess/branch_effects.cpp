#include "front/preprocess/branch_effects.hpp"

#include "front/preprocess/edits.hpp"
#include "glsl/words.hpp"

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

bool is_one_token(std::string_view text) {
    return std::ranges::all_of(text, [](char c) { return is_word_part(c) || c == '.'; });
}

/// A literal without its sign; empty for anything else.
std::string_view literal_in(std::string_view text) {
    if (text.starts_with('-')) text.remove_prefix(1);
    const bool is_number = !text.empty() && (is_digit(text[0]) || text[0] == '.') &&
                           text.find_first_not_of("0123456789.eE+-fFuU") == std::string_view::npos;
    const std::size_t sign = text.find_first_of("+-");
    return is_number && (sign == std::string_view::npos || (text[sign - 1] | 0x20) == 'e') ? text : "";
}

}  // namespace

// In both modes a value is one operand, and all of an effect's values have one type, as the arms of `?:` must.
std::string constant_text(const Effect& effect, std::string_view macro, std::size_t index) {
    bool is_switch = effect.is_switch || !effect.choices.empty();
    bool has_point = false;
    bool has_float = false;
    bool has_unsigned = false;
    for (std::size_t i = 0; i < effect.values.size(); ++i) {
        const std::string text = effect.text_of(macro, i).value_or("1");
        is_switch = is_switch && text == "1";
        has_point = has_point || contains(text, ".");
        has_float = has_float || is_float_literal(literal_in(text));
        has_unsigned = has_unsigned || literal_in(text).find_first_of("uU") != std::string_view::npos;
    }
    const std::optional<std::string> given = effect.text_of(macro, index);
    if (is_switch) return given ? "true" : "false";
    std::string text = given.value_or("0");
    const std::string_view literal = literal_in(text);
    const bool is_integer = !literal.empty() && std::ranges::all_of(literal, is_digit);
    if (is_integer && (has_point || has_float || has_unsigned)) {
        text += has_point || has_float ? ".0" : "u";
    } else if (has_float && !is_float_literal(literal) && !contains(text, ".")) {
        return concat("float(", text, ')');
    }
    return is_one_token(text) ? text : concat('(', text, ')');
}

std::string dynamic_text(const Effect& effect, std::string_view macro, std::string_view engine_mask, Version version) {
    std::vector<std::string> texts;
    for (std::size_t index = 0; index < std::size_t{1} << effect.width; ++index)
        texts.push_back(constant_text(effect, macro, std::min(index, effect.values.size() - 1)));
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
    Edits edits(text);
    for (const auto& [bit, when] : used) edits.prepend(when, concat("uniform bool ", bit_prefix, bit, ';'));
    if (!edits.empty()) text = edits.apply(sources);
}

std::optional<unsigned> effect_bit_of(std::string_view uniform) {
    if (!uniform.starts_with(bit_prefix)) return {};
    for (unsigned bit = 0; bit < mask_bits; ++bit) {
        if (uniform.substr(bit_prefix.size()) == std::to_string(bit)) return bit;
    }
    return {};
}

}  // namespace shv::tool
