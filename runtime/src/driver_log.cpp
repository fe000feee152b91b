#include "driver_log.hpp"

#include <algorithm>
#include <charconv>

namespace shv::detail {
namespace {

std::string rewritten(std::string_view line, const std::vector<pack::SourceLine>& origins) {
    std::size_t start = 0;
    for (const std::string_view severity : {"ERROR: ", "WARNING: "}) {
        if (line.starts_with(severity)) start = severity.size();
    }
    const std::string_view place = line.substr(start);
    std::size_t number = 0;
    if (place.starts_with("0:") || place.starts_with("0("))
        std::from_chars(place.data() + 2, place.data() + place.size(), number);
    const std::size_t end = place.find(':', 2);
    if (number == 0 || number > origins.size() || origins[number - 1].file.empty() || end == std::string_view::npos)
        return std::string(line);
    const pack::SourceLine& origin = origins[number - 1];
    return std::string(line.substr(0, start))
        .append(origin.file)
        .append(":")
        .append(std::to_string(origin.line))
        .append(place.substr(end));
}

}  // namespace

std::string with_source_lines(std::string_view log, const std::vector<pack::SourceLine>& origins) {
    std::string result;
    while (!log.empty()) {
        const std::size_t length = std::min(log.find('\n'), log.size() - 1) + 1;
        result += rewritten(log.substr(0, length), origins);
        log.remove_prefix(length);
    }
    return result;
}

}  // namespace shv::detail
