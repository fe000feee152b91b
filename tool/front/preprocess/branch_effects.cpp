#include "front/preprocess/branch_effects.hpp"

#include <set>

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

/// The type of a constructor or of arithmetic on literals. It is empty if the shader's own names decide it.
std::string_view evident_type(std::string_view text) {
    if (const std::string_view head = trim(text.substr(0, text.find('('))); builtin_type(head)) return head;
    std::string_view type = "int";
    for (std::size_t at = 0, end = 0; at < text.size(); at = std::max(end, at + 1)) {
        for (end = at; end < text.size() && is_one_token(text.substr(end, 1));) ++end;
        const std::string_view word = text.substr(at, end - at);
        if (word.empty()) continue;
        if (!is_digit(word[0]) && word[0] != '.') return {};
        if (is_float_literal(word)) type = "float";
        if (type == "int" && (word.back() | 0x20) == 'u') type = "uint";
    }
    return type;
}

/// The values of one macro, each as one operand. Whole numbers are written in the type of the others, since ES would
/// not convert them.
std::vector<std::string> operands_of(const Effect& effect, std::string_view macro) {
    bool is_switch = effect.is_switch || !effect.choices.empty();
    std::vector<std::string> texts;
    std::string_view suffix;
    for (std::size_t i = 0; i < effect.values.size(); ++i) {
        const std::optional<std::string> given = effect.text_of(macro, i);
        is_switch = is_switch && given.value_or("1") == "1";
        const std::string_view type = evident_type(texts.emplace_back(given.value_or("0")));
        if (type == "float" || (type == "uint" && suffix.empty())) suffix = type == "float" ? ".0" : "u";
    }
    for (std::string& text : texts) {
        if (is_switch) {
            text = text == "1" ? "true" : "false";
        } else if (!suffix.empty() && evident_type(text) == "int") {
            const bool is_decimal = std::ranges::all_of(text.substr(text.starts_with('-') ? 1 : 0), is_digit);
            text = is_decimal ? concat(text, suffix) : concat(suffix == "u" ? "uint(" : "float(", text, ')');
        }
    }
    return texts;
}

std::string as_operand(const std::string& text) { return is_one_token(text) ? text : concat('(', text, ')'); }

}  // namespace

// The arms of the dynamic form's `?:` are converted to one type. Where that may happen, the same operator does it here.
std::string constant_text(const Effect& effect, std::string_view macro, std::size_t index, Version version) {
    const std::vector<std::string> texts = operands_of(effect, macro);
    std::string text = as_operand(texts[index]);
    if (version.es || version.number < 120) return text;
    std::set<std::string_view> types{evident_type(texts[index])};
    for (const std::string& other : texts) {
        if (types.insert(evident_type(other)).second) text = concat("(true ? ", text, " : ", as_operand(other), ')');
    }
    return text;
}

std::string dynamic_text(const Effect& effect, std::string_view macro, std::string_view engine_mask, Version version) {
    const std::vector<std::string> values = operands_of(effect, macro);
    std::vector<std::string> texts;
    for (std::size_t index = 0; index < std::size_t{1} << effect.width; ++index)
        texts.push_back(as_operand(values[std::min(index, values.size() - 1)]));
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
