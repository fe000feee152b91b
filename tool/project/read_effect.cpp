#include "project/read_effect.hpp"

#include <bit>

namespace shv::tool {
namespace {

std::vector<const toml::node*> start_list(const TomlFile& file, const toml::node& list, std::string_view key,
                                          Effect& effect) {
    constexpr std::size_t most = 256;
    std::vector<const toml::node*> listed = TomlFile::elements(&list);
    if (listed.size() < 2 || listed.size() > most) file.fail(list, "'", key, "' must list from 2 to ", most, ' ', key);
    effect.values.clear();
    effect.is_switch = false;
    effect.width = static_cast<unsigned>(std::bit_width(listed.size() - 1));
    return listed;
}

void read_values(const TomlFile& file, const toml::node& values, Effect& effect) {
    for (const toml::node* value : start_list(file, values, "values", effect)) {
        const std::optional<std::string> text = file.macro_text(*value);
        if (effect.has_value(text)) file.fail(*value, "this value is listed twice");
        effect.values.push_back(text);
    }
}

void read_choices(const TomlFile& file, const toml::node& choices, Effect& effect) {
    for (const toml::node* choice : start_list(file, choices, "choices", effect)) {
        effect.values.emplace_back(std::to_string(effect.choices.size()));
        auto& macros = effect.choices.emplace_back();
        for (const toml::node* entry : TomlFile::elements(choice)) {
            const std::string_view text = file.string(*entry, "a macro of a choice");
            const std::size_t equals = text.find('=');
            const std::string name(trim(text.substr(0, equals)));
            check_macro_name(name, file.place(entry->source()));
            macros[name] = equals == std::string_view::npos ? "1" : trim(text.substr(equals + 1));
            if (!effect.defines(name)) effect.macros.push_back(name);
        }
    }
}

void read_keys(const TomlFile& file, const toml::table& keys, Effect& effect) {
    file.check_keys(keys, {"bit", "define", "values", "choices", "mode"}, concat("in effect ", effect.name));
    for (const toml::node* macro : TomlFile::elements(keys.get("define"))) {
        effect.macros.push_back(file.string(*macro, "'define'"));
        check_macro_name(effect.macros.back(), file.place(macro->source()));
    }
    if (keys.contains("define") && effect.macros.empty()) file.fail(*keys.get("define"), "'define' names no macro");
    if (const toml::node* values = keys.get("values")) read_values(file, *values, effect);
    if (const toml::node* choices = keys.get("choices")) {
        if (keys.contains("values") || keys.contains("define"))
            file.fail(*choices, "'choices' names its own macros, so it goes without 'values' and 'define'");
        read_choices(file, *choices, effect);
    }
    if (const toml::node* mode = keys.get("mode")) {
        const auto* found = std::ranges::find(pack::mode_names, file.string(*mode, "'mode'"));
        if (found == pack::mode_names.end()) file.fail(*mode, "the modes are ", join(pack::mode_names, ", "));
        effect.mode = static_cast<Mode>(found - pack::mode_names.begin());
    }
}

}  // namespace

Effect read_effect(const TomlFile& file, const toml::key& key, const toml::node& node) {
    file.reject_top_level_key(key, node);
    file.check_name(key, "an effect");
    Effect effect;
    effect.name = key.str();
    effect.values = {std::nullopt, "1"};
    effect.place = file.place(key.source());
    const toml::node* bit = &node;
    if (const toml::table* keys = node.as_table()) {
        read_keys(file, *keys, effect);
        bit = keys->get("bit");
        if (bit == nullptr) file.fail(key, "effect ", effect.name, " needs a 'bit'");
    }
    if (effect.macros.empty() && effect.choices.empty()) effect.macros = {effect.name};
    check_macro_name(effect.name, effect.place);
    effect.bit = static_cast<unsigned>(file.whole(*bit, 0, 63, "an effect's bit"));
    if (effect.bit + effect.width > 64)
        file.fail(*bit, "effect ", effect.name, " needs ", effect.width, " bits, which run past bit 63");
    return effect;
}

}  // namespace shv::tool
