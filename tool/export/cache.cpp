#include "export/cache.hpp"

#include <cstdlib>
#include <cstring>

#include "compiler/compiler.hpp"
#include "support/embedded.hpp"

namespace shv::tool {
namespace {

/// An entry is this, then the shader, then its reflection.
struct Prefix {
    Hash checksum;
    std::uint64_t shader_size;
};

Hash checksum(Hash content, std::uint64_t shader_size, std::string_view payload) {
    return mix(content, shader_size, hash_text(payload));
}

}  // namespace

ExportCache::ExportCache(fs::path folder)
    : folder_(std::move(folder)), tool_(mix(hash_text(source_hash()), hash_text(compiler_version()))) {
    std::error_code ignored;
    if (!folder_.empty()) fs::create_directories(folder_, ignored);
}

std::optional<Converted> ExportCache::load(Hash content) const {
    const std::optional<std::string> entry =
        folder_.empty() ? std::nullopt : try_read_file(folder_ / hexadecimal(mix(tool_, content)));
    Prefix prefix{};
    if (!entry || entry->size() < sizeof prefix) return {};
    std::memcpy(&prefix, entry->data(), sizeof prefix);
    const std::string_view payload = std::string_view(*entry).substr(sizeof prefix);
    if (prefix.checksum != checksum(content, prefix.shader_size, payload) || prefix.shader_size > payload.size())
        return {};
    return Converted{std::string(payload.substr(0, prefix.shader_size)),
                     std::string(payload.substr(prefix.shader_size))};
}

void ExportCache::store(Hash content, const Converted& converted) const {
    if (folder_.empty()) return;
    const std::string payload = converted.shader + converted.reflection;
    const Prefix prefix{checksum(content, converted.shader.size(), payload), converted.shader.size()};
    static_cast<void>(
        write_file(folder_ / hexadecimal(mix(tool_, content)),
                   concat(std::string_view(reinterpret_cast<const char*>(&prefix), sizeof prefix), payload)));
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
