#include "support/files.hpp"

#include <algorithm>
#include <cerrno>
#include <cstdio>
#include <memory>

#include "diagnostics/diagnostic.hpp"
#include "support/limits.hpp"

namespace shv::tool {

std::string read_file(const fs::path& path, std::size_t limit) {
    const auto fail = [&](const std::string& reason) {
        return Fatal(whole_file(path.string()), concat("cannot read this file: ", reason));
    };
    std::error_code error;
    const std::uintmax_t size = fs::file_size(path, error);
    if (error) throw fail(error.message());
    if (size > limit) throw fail(LimitExceeded("it has too many bytes", limit).what());

    const std::unique_ptr<std::FILE, int (*)(std::FILE*)> file(std::fopen(path.string().c_str(), "rb"), std::fclose);
    if (!file) throw fail(std::generic_category().message(errno));
    std::string bytes(size, '\0');
    bytes.resize(std::fread(bytes.data(), 1, size, file.get()));
    if (std::ferror(file.get()) != 0) throw fail(std::generic_category().message(errno));
    return bytes;
}

std::string read_text(const fs::path& path) {
    std::string text = read_file(path, limits::file_bytes);
    if (text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF")) {
        throw Fatal(whole_file(path.string()), "this file is saved as UTF-16; save it as UTF-8");
    }
    if (text.starts_with("\xEF\xBB\xBF")) text.erase(0, 3);
    return text;
}

fs::path written_path(std::string_view text) {
    std::string portable(text);
    std::ranges::replace(portable, '\\', '/');
    return portable;
}

}  // namespace shv::tool
