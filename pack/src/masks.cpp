#include <algorithm>
#include <charconv>

#include "shv/pack_reader.hpp"
#include "trimmed.hpp"

namespace shv::pack {
namespace {

/// Takes the text up to the next separator, and the separator.
std::string_view take_setting(std::string_view& text) {
    const std::string_view setting = text.substr(0, text.find_first_of(",|"));
    text.remove_prefix(std::min(setting.size() + 1, text.size()));
    return trimmed(setting);
}

/// Takes one of the effect's values from the front of the text. A value may itself have separators, as in
/// `vec2(1, 0)`, so this takes the longest that fits.
std::optional<std::uint32_t> take_value(const Reader& reader, const Effect& effect, std::string_view& text) {
    std::optional<std::uint32_t> found;
    std::size_t length = 0;
    text = trimmed(text);
    for (std::uint32_t index = 0; index < effect.values.count; ++index) {
        const std::string_view value = trimmed(reader[reader[effect.values][index].text]);
        if (!text.starts_with(value) || (found && value.size() <= length)) continue;
        if (std::string_view rest = text.substr(value.size()); !take_setting(rest).empty()) continue;
        found = index;
        length = value.size();
    }
    text.remove_prefix(length);
    take_setting(text);
    return found;
}

/// `text` is what follows the effect's name and its '=', if it has one.
std::string set_value(const Reader& reader, const Effect& effect, bool has_value, std::string_view& text,
                      std::uint64_t& mask) {
    const std::string name(reader[effect.name]);
    mask &= ~effect.mask();
    if (effect.values.count == 0) {
        const std::string_view value = has_value ? take_setting(text) : "1";
        if (value == "1" || value == "true") mask |= effect.mask();
        return (mask & effect.mask()) != 0 || value == "0" || value == "false"
                   ? ""
                   : name + " is on or off: write " + name + " alone, or leave it out";
    }
    if (const auto index = has_value ? take_value(reader, effect, text) : std::nullopt) {
        mask |= std::uint64_t{*index} << effect.bit;
        return {};
    }
    std::string known;
    for (const EffectValue value : reader[effect.values])
        known.append(known.empty() ? "" : ", ").append(reader[value.text]);
    return "write " + name + "=VALUE with one of its values: " + known;
}

/// Takes one setting from the front of the text.
std::string set_effect(const Reader& reader, Range<Effect> effects, std::string_view& text, std::uint64_t& mask) {
    const std::size_t end = std::min(text.find_first_of("=,|"), text.size());
    const std::string_view name = trimmed(text.substr(0, end));
    const bool has_value = text.substr(end).starts_with('=');
    text.remove_prefix(std::min(end + 1, text.size()));
    std::string known;
    for (const Effect effect : reader[effects]) {
        if (reader[effect.name] == name) return set_value(reader, effect, has_value, text, mask);
        known.append(known.empty() ? "" : ", ").append(reader[effect.name]);
    }
    return "'" + std::string(name) + "' is not an effect; " +
           (known.empty() ? "the project has none" : "the effects are " + known);
}

}  // namespace

bool Reader::holds(When when, std::uint64_t mask) const {
    while (when.node >= 2) {
        const Node node = all<Node>()[when.node - 2];
        when = (mask >> node.bit & 1) != 0 ? node.on : node.off;
    }
    return when.node == 1;
}

std::optional<std::uint32_t> Reader::find_program(std::string_view name) const {
    const Records<Program> programs = all<Program>();
    for (std::uint32_t first = 0, end = programs.size(); first < end;) {
        const std::uint32_t middle = first + (end - first) / 2;
        const int order = (*this)[programs[middle].name].compare(name);
        if (order == 0) return middle;
        if (order < 0) {
            first = middle + 1;
        } else {
            end = middle;
        }
    }
    return {};
}

std::uint32_t Reader::size_of(const Block& block, std::uint64_t mask) const {
    std::uint32_t bytes = 0;
    for_each(block.sizes, mask, [&](const BlockSize& size) { bytes = std::max(bytes, size.bytes); });
    return bytes;
}

std::string Reader::mask_names(Range<Effect> effects, std::uint64_t mask) const {
    std::string names;
    std::uint64_t named = 0;
    for (const Effect effect : (*this)[effects]) {
        const auto index = static_cast<std::uint32_t>((mask & effect.mask()) >> effect.bit);
        if (index == 0) continue;
        named |= mask & effect.mask();
        names.append(names.empty() ? "" : ",").append((*this)[effect.name]);
        if (index < effect.values.count) names.append("=").append((*this)[(*this)[effect.values][index].text]);
    }
    std::uint64_t read = 0;
    const bool reads_back = !names.empty() && names.find_first_of("\r\n") == std::string::npos &&
                            parse_mask(effects, names, read).empty() && read == named;
    return reads_back ? names : std::to_string(named);
}

std::string Reader::parse_mask(Range<Effect> effects, std::string_view text, std::uint64_t& mask) const {
    mask = 0;
    text = trimmed(text);
    if (!text.empty() && text[0] >= '0' && text[0] <= '9') {
        const int base = text.starts_with("0x") || text.starts_with("0X") ? 16 : text.starts_with("0b") ? 2 : 10;
        const char* end = text.data() + text.size();
        const auto [stop, error] = std::from_chars(text.data() + (base == 10 ? 0 : 2), end, mask, base);
        return error == std::errc() && stop == end ? "" : "'" + std::string(text) + "' is not a 64-bit number";
    }
    while (!text.empty()) {
        if (std::string error = set_effect(*this, effects, text, mask); !error.empty()) return error;
    }
    return {};
}

std::string Reader::check_mask(const Edition& edition, std::uint64_t mask) const {
    if (holds(edition.legal, mask)) return {};
    for (const Effect effect : (*this)[edition.effects]) {
        const std::uint64_t index = (mask & effect.mask()) >> effect.bit;
        if (effect.values.count == 0 || index < effect.values.count) continue;
        return "effect " + std::string((*this)[effect.name]) + " has no value with index " + std::to_string(index);
    }
    std::string broken;
    for (const Expression rule : (*this)[edition.rules]) {
        if (!holds(rule.holds, mask))
            broken.append(broken.empty() ? "\"" : " and \"").append((*this)[rule.text]).append("\"");
    }
    return "the mask breaks the rule " + broken;
}

}  // namespace shv::pack
