#include <algorithm>
#include <charconv>

#include "shv/pack_reader.hpp"

namespace shv::pack {
namespace {

std::string_view trimmed(std::string_view text) {
    text.remove_prefix(std::min(text.find_first_not_of(" \t\r"), text.size()));
    return text.substr(0, text.find_last_not_of(" \t\r") + 1);
}

std::string set_value(const Reader& reader, const Effect& effect, std::optional<std::string_view> value,
                      std::uint64_t& mask) {
    const std::string name(reader[effect.name]);
    mask &= ~effect.mask();
    if (effect.values.count == 0) {
        if (!value || value == "1" || value == "true") mask |= effect.mask();
        return (mask & effect.mask()) != 0 || value == "0" || value == "false"
                   ? ""
                   : name + " is on or off: write " + name + " alone, or leave it out";
    }
    std::string known;
    const Records<EffectValue> values = reader[effect.values];
    for (std::uint32_t index = 0; index < values.size(); ++index) {
        if (reader[values[index].text] == value) {
            mask |= std::uint64_t{index} << effect.bit;
            return {};
        }
        known.append(index == 0 ? "" : ", ").append(reader[values[index].text]);
    }
    return "write " + name + "=VALUE with one of its values: " + known;
}

std::string set_effect(const Reader& reader, Range<Effect> effects, std::string_view setting, std::uint64_t& mask) {
    const std::size_t equals = setting.find('=');
    const std::string_view name = trimmed(setting.substr(0, equals));
    std::string known;
    for (const Effect effect : reader[effects]) {
        if (reader[effect.name] == name) {
            return set_value(
                reader, effect,
                equals == std::string_view::npos ? std::nullopt : std::optional(trimmed(setting.substr(equals + 1))),
                mask);
        }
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
    for (std::uint32_t index = 0; index < all<Program>().size(); ++index) {
        if ((*this)[all<Program>()[index].name] == name) return index;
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
    for (const Effect effect : (*this)[effects]) {
        const auto index = static_cast<std::uint32_t>((mask & effect.mask()) >> effect.bit);
        if (index == 0) continue;
        names.append(names.empty() ? "" : ",").append((*this)[effect.name]);
        if (index < effect.values.count) names.append("=").append((*this)[(*this)[effect.values][index].text]);
    }
    return names.empty() ? "0" : names;
}

std::vector<Reader::ListedVariant> Reader::parse_variant_list(std::string_view text) const {
    std::vector<ListedVariant> listed;
    if (text.starts_with("\xEF\xBB\xBF")) text.remove_prefix(3);
    for (std::uint32_t number = 1; !text.empty(); ++number) {
        const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
        const std::string_view line = trimmed(text.substr(0, end));
        text.remove_prefix(std::min(end + (text.substr(end).starts_with("\r\n") ? 2 : 1), text.size()));
        if (line.empty() || line[0] == '#') continue;

        const std::size_t colon = line.rfind(':');
        const bool for_all = colon == std::string_view::npos;
        const std::string_view name = trimmed(line.substr(0, colon));
        const std::optional<std::uint32_t> named = find_program(name);
        if (!for_all && !named) listed.push_back({number, 0, 0, "there is no program '" + std::string(name) + "'"});
        for (std::uint32_t index = 0; index < all<Program>().size(); ++index) {
            if (!for_all && index != named) continue;
            ListedVariant& variant = listed.emplace_back(ListedVariant{number, index, 0, {}});
            variant.error = parse_mask(edition(index).effects, line.substr(colon + 1), variant.mask);
        }
    }
    return listed;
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
        const std::size_t end = std::min(text.find_first_of(",|"), text.size());
        if (std::string error = set_effect(*this, effects, text.substr(0, end), mask); !error.empty()) return error;
        text.remove_prefix(std::min(end + 1, text.size()));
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
