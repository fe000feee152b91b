#include "back/emit/publish.hpp"

#ifndef _WIN32
#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>
#endif

#include "base/diagnostics/diagnostic.hpp"
#include "base/support/text.hpp"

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

void throw_if(std::error_code error, const fs::path& path) {
    if (error) throw Fatal(whole_file(path.string()), "cannot write here: " + error.message());
}

[[noreturn]] void refuse(const OutputFile& output, std::string_view why) {
    throw Fatal(whole_file(output.path.string()), concat(why, "; choose another place for the output"));
}

void make_folder(const fs::path& folder, const fs::path& for_output) {
    std::error_code error;
    fs::create_directories(folder, error);
    throw_if(error, for_output);
}

}  // namespace

Publisher::Publisher(const fs::path& folder, const Snapshot& inputs) : folder_(Router().follow(folder).real) {
    make_folder(folder_, folder);
    for (const Route& input : inputs.routes()) inputs_.insert(input.real);
}

std::vector<Publisher::Change> Publisher::plan(const Outputs& outputs) {
    std::vector<Change> changes;
    std::map<fs::path, const OutputFile*> taken;
    for (const OutputFile& output : outputs) {
        const Route route = router_.follow(output.path);
        if (route.type == fs::file_type::none) throw_if(route.error, output.path);
        if (inputs_.contains(route.real) || inputs_.contains(temporary_for(route.real)))
            refuse(output, "this run looks for an input here, so the file is not written");
        if (const auto [other, is_first] = taken.try_emplace(route.real, &output); !is_first) {
            if (other->second->bytes == output.bytes) continue;
            refuse(output, concat("this is the same file as the output '", other->second->path.string(), "'"));
        }
        std::error_code missing;
        const fs::file_status status = fs::symlink_status(route.real, missing);
        if (fs::exists(status)) {
            if (!fs::is_regular_file(status)) refuse(output, "cannot write here: this is not a regular file");
            const std::string old = read_file(route.real, ~std::size_t{0});
            if (old == output.bytes) continue;
            if (!old.empty() && !output.is_ours(old))
                refuse(output, "this file was not made by shadervariants for this project, so it is not overwritten");
        }
        changes.push_back({&output, route.real, status});
    }
    return changes;
}

void Publisher::check(const Outputs& outputs) {
    const std::lock_guard lock(mutex_);
    plan(outputs);
}

void Publisher::publish(const Outputs& outputs, const Outputs& obsolete) {
    std::unique_lock lock(mutex_);
    std::shared_ptr<const void> turn = turn_.lock();
    if (!turn) turn_ = turn = std::make_shared<FolderLock>(folder_);
    const std::vector<Change> changes = plan(outputs);
    lock.unlock();
    std::error_code error;
    try {
        for (const auto& [output, real, old] : changes) {
            if (real.parent_path() != folder_) make_folder(real.parent_path(), output->path);
            throw_if(write_file(temporary_for(real), output->bytes), output->path);
            if (fs::exists(old)) fs::permissions(temporary_for(real), old.permissions(), error);
        }
        for (const Change& change : changes) {
            fs::rename(temporary_for(change.real), change.real, error);
            throw_if(error, change.output->path);
        }
    } catch (const Fatal&) {
        for (const Change& change : changes) fs::remove(temporary_for(change.real), error);
        throw;
    }
    lock.lock();
    for (const OutputFile& file : obsolete) remove(file);
}

void Publisher::remove(const OutputFile& obsolete) {
    std::error_code error;
    const fs::path left_by_a_kill = temporary_for(obsolete.path);
    if (!inputs_.contains(router_.follow(left_by_a_kill).real)) fs::remove(left_by_a_kill, error);
    // A link is the user's, and so is what it leads to.
    if (!fs::is_regular_file(fs::symlink_status(obsolete.path, error))) return;
    const std::optional<std::string> old = try_read_file(obsolete.path);
    if (!old || !obsolete.is_ours(*old) || inputs_.contains(router_.follow(obsolete.path).real)) return;
    if (fs::remove(obsolete.path, error); error)
        throw Fatal(whole_file(obsolete.path.string()), "cannot remove this outdated file: " + error.message());
}

}  // namespace shv::tool
