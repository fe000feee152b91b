#pragma once

#include <span>
#include <string_view>

namespace shv::tool {

struct EmbeddedFile {
    std::string_view name;
    std::string_view text;
};

/// The GLSL library, as "shv/NAME.glsl", and the parts of the report's page. cmake/embed.cmake writes the definition.
std::span<const EmbeddedFile> embedded_files();

/// Empty if there is no such file.
inline std::string_view embedded_text(std::string_view name) {
    for (const EmbeddedFile& file : embedded_files()) {
        if (file.name == name) return file.text;
    }
    return {};
}

/// Differs between any two builds of the tool from different sources.
std::string_view source_hash();

}  // namespace shv::tool
