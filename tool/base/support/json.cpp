#include "base/support/json.hpp"

#include <algorithm>

namespace shv::tool {
namespace {

void write(const Json& json, std::size_t depth, std::string& text) {
    if (!json.is_structured() || std::none_of(json.begin(), json.end(), std::mem_fn(&Json::is_structured))) {
        text += json.dump(-1, ' ', false, Json::error_handler_t::replace);
        return;
    }
    text += json.is_array() ? '[' : '{';
    for (auto item = json.begin(); item != json.end(); ++item) {
        text.append(item == json.begin() ? "\n" : ",\n").append(2 * depth + 2, ' ');
        if (json.is_object()) {
            write(item.key(), 0, text);
            text += ": ";
        }
        write(*item, depth + 1, text);
    }
    text.append("\n").append(2 * depth, ' ').append(json.is_array() ? "]" : "}");
}

}  // namespace

std::string to_text(const Json& json) {
    std::string text;
    write(json, 0, text);
    return text += '\n';
}

}  // namespace shv::tool
