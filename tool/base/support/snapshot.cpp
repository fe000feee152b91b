#include "base/support/snapshot.hpp"

#include <sys/stat.h>

#include <cerrno>
#include <ctime>

#include "base/diagnostics/diagnostic.hpp"

namespace shv::tool {

Files Files::in_memory() {
    Files files;
    files.has_disk_ = false;
    return files;
}

void Files::put(const fs::path& path, std::string bytes) {
    Router router;
    buffers_[locate(path, router).real] = std::make_shared<const std::string>(std::move(bytes));
}

void Files::drop(const fs::path& path) {
    Router router;
    buffers_.erase(locate(path, router).real);
}

Route Files::locate(const fs::path& path, Router& router) const {
    Route route = has_disk_ ? router.follow(path)
                            : Route{("/" / path).lexically_normal(),
                                    fs::file_type::not_found,
                                    {},
                                    std::make_error_code(std::errc::no_such_file_or_directory)};
    if (buffers_.contains(route.real)) route.type = fs::file_type::regular;
    return route;
}

std::shared_ptr<const std::string> Files::read(const Route& route, std::size_t limit) const {
    const auto buffer = buffers_.find(route.real);
    if (buffer == buffers_.end()) return std::make_shared<const std::string>(read_file(route.real, limit));
    if (buffer->second->size() > limit)
        throw Fatal({}, LimitExceeded("cannot read this file: it has too many bytes", limit).what());
    return buffer->second;
}

std::optional<Hash> Files::stamp(const fs::path& path) const {
    if (!has_disk_ || !buffers_.empty()) return {};
    struct stat status {};
    if (stat(path.string().c_str(), &status) != 0) return mix(0, errno);
    // File times are coarse, so a file that has just changed can change again and keep them.
    constexpr std::time_t coarsest_tick = 2;
    if (std::max(status.st_mtime, status.st_ctime) + coarsest_tick >= std::time(nullptr)) return {};
    return mix(status.st_dev, status.st_ino, status.st_mode, status.st_size, status.st_mtime, status.st_ctime);
}

Hash Snapshot::Lookup::state() const {
    const Hash way = mix(hash_text(route.real.string()), route.type);
    return content == nullptr ? way
                              : mix(way, hash_text(content->error), content->bytes ? hash_text(*content->bytes) : 0);
}

const Snapshot::Lookup& Snapshot::look_up(const fs::path& path, std::size_t limit) {
    const std::lock_guard lock(mutex_);
    const auto [known, is_new] = lookups_.try_emplace(path.string());
    Lookup& lookup = known->second;
    if (!is_new) return lookup;
    in_order_.push_back(&lookup);
    lookup.limit = limit;
    lookup.route = files_.locate(path, router_);
    if (lookup.route.type != fs::file_type::regular) return lookup;
    const auto [content, is_unread] = contents_.try_emplace(lookup.route.real.string());
    lookup.content = &content->second;
    try {
        if (is_unread) content->second.bytes = files_.read(lookup.route, limit);
    } catch (const Fatal& fatal) {
        content->second.error = fatal.diagnostic.message;
    }
    return lookup;
}

const std::string* Snapshot::find(const fs::path& path) {
    // What may hide behind a folder that cannot be entered is an error. To pass over it would build from another file.
    const fs::file_type type = look_up(path, limits::file_bytes).route.type;
    return type == fs::file_type::regular || type == fs::file_type::none ? &bytes(path, limits::file_bytes) : nullptr;
}

const std::string& Snapshot::bytes(const fs::path& path, std::size_t limit) {
    const Lookup& lookup = look_up(path, limit);
    if (lookup.content != nullptr && lookup.content->bytes) return *lookup.content->bytes;
    if (lookup.content != nullptr) throw Fatal(whole_file(path.string()), lookup.content->error);
    throw Fatal(whole_file(path.string()),
                "cannot read this file: " +
                    (lookup.route.exists() ? "it is not a regular file" : lookup.route.error.message()));
}

std::vector<Route> Snapshot::routes() const {
    const std::lock_guard lock(mutex_);
    std::vector<Route> routes;
    routes.reserve(in_order_.size());
    for (const Lookup* lookup : in_order_) routes.push_back(lookup->route);
    return routes;
}

Hash Snapshot::changes(const Files& now) {
    const std::lock_guard lock(mutex_);
    Snapshot later(now);
    Hash all = 0;
    for (auto& [path, lookup] : lookups_) {
        // The stamp is taken first, so that an edit during the reading shows at the next call.
        if (const std::optional<Hash> stamp = now.stamp(path); !stamp || stamp != lookup.stamp) {
            const Hash state = later.look_up(path, lookup.limit).state();
            lookup.stamp = stamp;
            lookup.change = state == lookup.state() ? 0 : state;
        }
        if (lookup.change != 0) all = mix(all, lookup.change);
    }
    return all;
}

}  // namespace shv::tool
