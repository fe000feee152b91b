// All input comes through here. `Files` is what a path holds now, and a `Snapshot` is what one run found. The snapshot
// is the only record of what a run looked at: depfiles are written from it, `watch` polls it, and no output may replace
// a file that is in it.
#pragma once

#include <map>
#include <memory>
#include <mutex>

#include "base/support/hash.hpp"
#include "base/support/limits.hpp"
#include "base/support/route.hpp"

namespace shv::tool {

/// The disk, with an editor's buffers laid over it; or a test's files alone. Copies share the texts, and are cheap.
class Files {
public:
    /// Only what is `put` into it.
    static Files in_memory();

    /// From now on `path`, and every other path to that file, reads as `bytes`.
    void put(const fs::path& path, std::string bytes);
    /// Undoes `put`.
    void drop(const fs::path& path);

    [[nodiscard]] Route locate(const fs::path& path, Router& router) const;
    /// `route` must be that of a file. Throws Fatal if it cannot be read or is longer than `limit`.
    [[nodiscard]] std::shared_ptr<const std::string> read(const Route& route, std::size_t limit) const;

    /// The same stamp means that the path holds the same bytes. Nothing if only reading it can tell.
    [[nodiscard]] std::optional<Hash> stamp(const fs::path& path) const;

private:
    bool has_disk_ = true;
    std::map<fs::path, std::shared_ptr<const std::string>> buffers_;  // by real path
};

/// Reads each file once, so that a whole run sees one state of it. Safe to share between threads.
class Snapshot {
public:
    explicit Snapshot(Files files = {}) : files_(std::move(files)) {}

    /// Null if there is no such file. Every path to one file gives the same pointer. Throws Fatal if it is unreadable.
    const std::string* find(const fs::path& path);

    /// Both throw Fatal also if there is no such file.
    const std::string& bytes(const fs::path& path, std::size_t limit);
    std::string_view text(const fs::path& path) { return as_text(bytes(path, limits::file_bytes), path); }

    /// Of every path that was asked for, found or not. The first comes first.
    [[nodiscard]] std::vector<Route> routes() const;

    /// 0 while every path that was asked for holds in `now` what it held then. Otherwise a number that stays the same
    /// for as long as the files do. A path that has been still for some seconds costs no reading.
    Hash changes(const Files& now);

private:
    struct Content {
        std::shared_ptr<const std::string> bytes;
        std::string error;  ///< why there are none
    };

    struct Lookup {
        Route route;
        std::size_t limit = 0;
        const Content* content = nullptr;  ///< if it is a file
        /// From the last call of `changes`.
        std::optional<Hash> stamp{};
        Hash change = 0;

        [[nodiscard]] Hash state() const;
    };

    const Lookup& look_up(const fs::path& path, std::size_t limit);

    Files files_;
    mutable std::mutex mutex_;
    Router router_;
    std::map<std::string, Lookup> lookups_;  // by spelling
    std::vector<const Lookup*> in_order_;
    std::unordered_map<std::string, Content> contents_;  // by real path
};

}  // namespace shv::tool
