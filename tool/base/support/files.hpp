#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <string_view>

namespace shv::tool {

namespace fs = std::filesystem;

/// The file's bytes. Throws Fatal when it cannot be read or is longer than `limit`.
std::string read_file(const fs::path& path, std::size_t limit);

/// Nothing if it cannot be read.
std::optional<std::string> try_read_file(const fs::path& path);

/// Makes a new file. If a link has the name, it is replaced, and the file that it leads to is left alone.
[[nodiscard]] std::error_code write_file(const fs::path& path, std::string_view bytes);

/// The bytes of a UTF-8 text file without its byte order mark. Throws Fatal, about `path`, for UTF-16.
std::string_view as_text(std::string_view bytes, const fs::path& path);

/// Throws Fatal as read_file and as_text do.
std::string read_text(const fs::path& path);

/// A path as users write it in shaders and project files, where both kinds of slash separate folders.
fs::path written_path(std::string_view text);

}  // namespace shv::tool
