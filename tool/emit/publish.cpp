#include "emit/publish.hpp"

#include <cerrno>
#include <cstdio>
#include <set>

#ifndef _WIN32
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>
#endif

#include "emit/glsl_files.hpp"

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
    std::FILE* file = std::fopen(temporary_for(path).string().c_str(), "wb");
    const bool written = file != nullptr && std::fwrite(bytes.data(), 1, bytes.size(), file) == bytes.size();
    const int write_error = errno;
    if (file == nullptr || std::fclose(file) != 0 || !written) {
        throw fs::filesystem_error("write", path,
                                   std::error_code(written ? errno : write_error, std::generic_category()));
    }
}

void remove_stale(const fs::path& folder, const fs::path& glsl_folder, const Outputs& outputs) {
    std::set<fs::path> current;
    for (const OutputFile& output : outputs) current.insert(folder / output.path);
    for (const fs::directory_entry& entry : fs::directory_iterator(folder / glsl_folder)) {
        const fs::path& file = entry.path();
        if (is_glsl_output(file) && !current.contains(file)) fs::remove(file);
    }
}

}  // namespace

void publish(const fs::path& folder, const Outputs& outputs, const fs::path& glsl_folder) try {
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
    if (!glsl_folder.empty()) remove_stale(folder, glsl_folder, outputs);
} catch (const fs::filesystem_error& error) {
    throw Fatal(whole_file(error.path1().string()), concat("cannot write here: ", error.code().message()));
}

}  // namespace shv::tool
