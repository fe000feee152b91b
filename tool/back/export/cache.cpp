#include "back/export/cache.hpp"

#include <algorithm>
#include <cstdlib>
#include <cstring>

#include "back/emit/outputs.hpp"
#include "base/support/embedded.hpp"
#include "check/compiler/compiler.hpp"

namespace shv::tool {
namespace {

constexpr std::string_view ending = ".shvstage";

/// An entry is this, then the shader, then its reflection.
struct Prefix {
    Hash checksum;
    std::uint64_t shader_size;
};

Hash checksum(Hash content, std::uint64_t shader_size, std::string_view payload) {
    return mix(content, shader_size, hash_text(payload));
}

/// The folder may be one in which the user keeps other files too.
bool is_entry(const fs::directory_entry& file) {
    std::error_code missing;
    return file.path().extension() == ending && is_hexadecimal_hash(file.path().stem().string()) &&
           !file.is_symlink(missing) && file.is_regular_file(missing);
}

}  // namespace

ExportCache::ExportCache(fs::path folder, std::uintmax_t most_bytes)
    : folder_(std::move(folder)),
      most_bytes_(most_bytes),
      tool_(mix(hash_text(source_hash()), hash_text(compiler_version()))) {
    std::error_code ignored;
    if (!folder_.empty()) fs::create_directories(folder_, ignored);
}

ExportCache::~ExportCache() {
    if (has_grown_) prune();
}

fs::path ExportCache::path_of(Hash content) const { return folder_ / concat(hexadecimal(mix(tool_, content)), ending); }

std::optional<Converted> ExportCache::load(Hash content) const {
    const std::optional<std::string> entry = folder_.empty() ? std::nullopt : try_read_file(path_of(content));
    Prefix prefix{};
    if (!entry || entry->size() < sizeof prefix) return {};
    std::memcpy(&prefix, entry->data(), sizeof prefix);
    const std::string_view payload = std::string_view(*entry).substr(sizeof prefix);
    if (prefix.checksum != checksum(content, prefix.shader_size, payload) || prefix.shader_size > payload.size())
        return {};
    std::error_code ignored;
    fs::last_write_time(path_of(content), fs::file_time_type::clock::now(), ignored);
    return Converted{std::string(payload.substr(0, prefix.shader_size)),
                     std::string(payload.substr(prefix.shader_size))};
}

void ExportCache::store(Hash content, const Converted& converted) {
    if (folder_.empty()) return;
    has_grown_ = true;
    const std::string payload = converted.shader + converted.reflection;
    const Prefix prefix{checksum(content, converted.shader.size(), payload), converted.shader.size()};
    static_cast<void>(write_file(
        path_of(content), concat(std::string_view(reinterpret_cast<const char*>(&prefix), sizeof prefix), payload)));
}

// Another run may be pruning too, so any entry can vanish at any time.
void ExportCache::prune() const {
    constexpr std::uintmax_t disk_block = 4096;
    std::vector<std::tuple<fs::file_time_type, std::uintmax_t, fs::path>> entries;
    std::error_code error;
    for (fs::directory_iterator file(folder_, error), end; !error && file != end; file.increment(error)) {
        std::error_code gone;
        if (!is_entry(*file)) continue;
        const std::uintmax_t size = file->file_size(gone);
        if (!gone) entries.emplace_back(file->last_write_time(gone), (size / disk_block + 1) * disk_block, *file);
    }
    std::ranges::sort(entries, std::greater());
    std::uintmax_t total = 0;
    for (const auto& [time, size, path] : entries) {
        total += size;
        if (total > most_bytes_) fs::remove(path, error);
    }
}

fs::path ExportCache::usual_folder() {
    for (const auto& [variable, below] :
         {std::pair("XDG_CACHE_HOME", "."), {"LOCALAPPDATA", "."}, {"HOME", ".cache"}}) {
        const char* folder = std::getenv(variable);  // NOLINT(concurrency-mt-unsafe): nothing here sets the environment
        if (folder != nullptr && *folder != '\0') return fs::path(folder) / below / "shadervariants";
    }
    return {};
}

}  // namespace shv::tool
