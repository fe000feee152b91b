#include "emit/publish.hpp"

#ifndef _WIN32
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>
#endif

#include "diagnostics/diagnostic.hpp"
#include "support/text.hpp"

namespace shv::tool {
namespace {

class FolderLock {
public:
#ifdef _WIN32
    explicit FolderLock(const fs::path&) {}
#else
    explicit FolderLock(const fs::path& folder) : descriptor_(open(folder.c_str(), O_RDONLY | O_CLOEXEC)) {
        flock(descriptor_, LOCK_EX);
    }
    FolderLock(const FolderLock&) = delete;
    FolderLock& operator=(const FolderLock&) = delete;
    ~FolderLock() { close(descriptor_); }

private:
    int descriptor_;
#endif
};

fs::path temporary_for(const fs::path& path) {
    return path.parent_path() / concat('.', path.filename().string(), ".shv-new");
}

bool is_up_to_date(const fs::path& path, const OutputFile& output) {
    if (!fs::exists(path)) return false;
    if (!fs::is_regular_file(path))
        throw Fatal(whole_file(path.string()), "cannot write this file: something else has its name");
    const std::string old = read_file(path, ~std::size_t{0});
    constexpr std::size_t near_the_start = 200;
    if (!old.empty() && !contains(std::string_view(old).substr(0, near_the_start), output.mark)) {
        throw Fatal(
            whole_file(path.string()),
            "this file was not made by shadervariants, so it is not overwritten; choose another folder with -o");
    }
    return old == output.bytes;
}

void write_temporary(const fs::path& path, std::string_view bytes) {
    if (const std::error_code error = write_file(temporary_for(path), bytes))
        throw fs::filesystem_error("write", path, error);
}

}  // namespace

void publish(const fs::path& folder, const Outputs& outputs) try {
    fs::create_directories(folder);
    const FolderLock lock(folder);
    std::vector<fs::path> changed;
    try {
        for (const OutputFile& output : outputs) {
            const fs::path path = folder / output.path;
            if (is_up_to_date(path, output)) continue;
            if (output.path.has_parent_path()) fs::create_directories(path.parent_path());
            write_temporary(changed.emplace_back(path), output.bytes);
        }
        for (const fs::path& path : changed) fs::rename(temporary_for(path), path);
    } catch (...) {
        std::error_code ignored;
        for (const fs::path& path : changed) fs::remove(temporary_for(path), ignored);
        throw;
    }
} catch (const fs::filesystem_error& error) {
    throw Fatal(whole_file(error.path1().string()), concat("cannot write here: ", error.code().message()));
}

}  // namespace shv::tool
