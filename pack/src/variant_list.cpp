// Lists of variants, which games record and which warm-up and `--masks` read.
#include "shv/pack_reader.hpp"
#include "trimmed.hpp"

namespace shv::pack {
namespace {

constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";

std::string quoted(std::string_view name) {
    std::string text = "\"";
    for (const char c : name) {
        if (c == '"' || c == '\\' || c == '\n' || c == '\r') text += '\\';
        text += c == '\n' ? 'n' : c == '\r' ? 'r' : c;
    }
    return text + '"';
}

std::string unquoted(std::string_view text) {
    if (text.size() < 2 || text.front() != '"' || text.back() != '"') return std::string(text);
    std::string name;
    for (std::size_t at = 1; at + 1 < text.size(); ++at) {
        const bool is_escape = text[at] == '\\';
        const char c = text[is_escape ? ++at : at];
        name += is_escape && c == 'n' ? '\n' : is_escape && c == 'r' ? '\r' : c;
    }
    return name;
}

/// Takes "PROGRAM:" from the front of a line. Both a program's name and an effect's value may have colons, so each
/// colon is tried, from the last.
std::optional<std::uint32_t> take_program(const Reader& reader, std::string_view& line) {
    for (std::size_t colon = line.rfind(':'); colon != std::string_view::npos && colon > 0;
         colon = line.rfind(':', colon - 1)) {
        if (const auto program = reader.find_program(unquoted(trimmed(line.substr(0, colon))))) {
            line.remove_prefix(colon + 1);
            return program;
        }
    }
    return {};
}

}  // namespace

std::vector<Reader::ListedVariant> Reader::parse_variant_list(std::string_view text) const {
    std::vector<ListedVariant> listed;
    if (text.starts_with(byte_order_mark)) text.remove_prefix(byte_order_mark.size());
    for (std::uint32_t number = 1; !text.empty(); ++number) {
        const std::size_t end = std::min(text.find_first_of("\r\n"), text.size());
        std::string_view line = trimmed(text.substr(0, end));
        text.remove_prefix(std::min(end + (text.substr(end).starts_with("\r\n") ? 2 : 1), text.size()));
        if (line.empty() || line[0] == '#') continue;

        const auto add = [&](std::uint32_t program) {
            ListedVariant& variant = listed.emplace_back(ListedVariant{number, program, 0, {}});
            variant.error = parse_mask(edition(program).effects, line, variant.mask);
        };
        if (const auto program = take_program(*this, line)) {
            add(*program);
        } else if (const std::size_t colon = line.find(':'); colon < line.find('=')) {
            listed.push_back({number, 0, 0, "there is no program '" + unquoted(trimmed(line.substr(0, colon))) + "'"});
        } else {
            for (std::uint32_t index = 0; index < all<Program>().size(); ++index) add(index);
        }
    }
    return listed;
}

std::string Reader::variant_line(const Edition& edition, std::uint64_t mask) const {
    const std::string_view name = (*this)[edition.name];
    const bool is_plain = name == trimmed(name) && name.find_first_of("\r\n\"#") == std::string_view::npos &&
                          !name.starts_with(byte_order_mark);
    return (is_plain ? std::string(name) : quoted(name)) + ": " + mask_names(edition.effects, mask);
}

}  // namespace shv::pack
