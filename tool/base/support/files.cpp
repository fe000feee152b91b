#include "base/support/files.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <memory>

#include "base/diagnostics/diagnostic.hpp"
#include "base/support/limits.hpp"

namespace shv::tool {

namespace {

using File = std::unique_ptr<std::FILE, int (*)(std::FILE*)>;

std::error_code last_error() { return {errno, std::generic_category()}; }

std::error_code read_into(const fs::path& path, std::size_t limit, std::string& bytes) {
    std::error_code error;
    const std::uintmax_t size = fs::file_size(path, error);
    if (error) return error;
    if (size > limit) return std::make_error_code(std::errc::file_too_large);
    const File file(std::fopen(path.string().c_str(), "rb"), std::fclose);
    if (!file) return last_error();
    std::setbuf(file.get(), nullptr);
    bytes.resize(size);
    bytes.resize(std::fread(bytes.data(), 1, size, file.get()));
    return std::ferror(file.get()) != 0 ? last_error() : error;
}

}  // namespace

std::string read_file(const fs::path& path, std::size_t limit) {
    std::string bytes;
    const std::error_code error = read_into(path, limit, bytes);
    if (!error) return bytes;
    const std::string reason =
        error == std::errc::file_too_large ? LimitExceeded("it has too many bytes", limit).what() : error.message();
    throw Fatal(whole_file(path.string()), "cannot read this file: " + reason);
}

std::optional<std::string> try_read_file(const fs::path& path) {
    std::string bytes;
    if (read_into(path, ~std::uint32_t{0}, bytes)) return {};
    return bytes;
}

std::error_code write_file(const fs::path& path, std::string_view bytes) {
    File file(std::fopen(path.string().c_str(), "wbx"), std::fclose);
    if (std::error_code error; !file && errno == EEXIST) {
        if (fs::remove(path, error); error) return error;
        file.reset(std::fopen(path.string().c_str(), "wbx"));
    }
    if (file) std::setbuf(file.get(), nullptr);
    if (!file || std::fwrite(bytes.data(), 1, bytes.size(), file.get()) != bytes.size()) return last_error();
    return std::fclose(file.release()) != 0 ? last_error() : std::error_code();
}

std::string_view as_text(std::string_view bytes, const fs::path& path) {
    if (bytes.starts_with("\xFF\xFE") || bytes.starts_with("\xFE\xFF")) {
        throw Fatal(whole_file(path.string()), "this file is saved as UTF-16; save it as UTF-8");
    }
    return bytes.substr(bytes.starts_with("\xEF\xBB\xBF") ? 3 : 0);
}

std::string read_text(const fs::path& path) { return std::string(as_text(read_file(path, limits::file_bytes), path)); }

fs::path written_path(std::string_view text) {
    std::string portable(text);
    std::ranges::replace(portable, '\\', '/');
    return portable;
}

}  // namespace shv::tool
