#include "binary_cache.hpp"

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstring>
#include <filesystem>
#include <fstream>
#include <vector>

#include <xxhash.h>

namespace shv::detail {
namespace {

namespace fs = std::filesystem;

/// An entry is this, then the driver's bytes.
struct Prefix {
    std::uint64_t checksum;  // of all that follows it, and of the key
    std::uint64_t format;
};

std::uint64_t checksum(const std::vector<char>& entry, const std::string& key) {
    constexpr std::size_t skipped = sizeof(Prefix::checksum);
    return XXH3_64bits_withSeed(entry.data() + skipped, entry.size() - skipped, XXH3_64bits(key.data(), key.size()));
}

std::vector<int> binary_formats(const Gl& gl) {
    int count = 0;
    gl.GetIntegerv(gl::num_program_binary_formats, &count);
    std::vector<int> formats(static_cast<std::size_t>(std::max(count, 0)));
    if (count > 0) gl.GetIntegerv(gl::program_binary_formats, formats.data());
    return formats;
}

fs::path utf8_path(const std::string& text) { return std::u8string(text.begin(), text.end()); }

}  // namespace

BinaryCache::BinaryCache(const Gl& gl, const std::string& folder) : gl_(gl), folder_(folder) {
    const bool has_functions =
        gl.ProgramBinary != nullptr && gl.GetProgramBinary != nullptr && gl.ProgramParameteri != nullptr;
    if (!folder.empty() && has_functions) formats_ = binary_formats(gl);
}

std::string BinaryCache::key_for(std::string link_inputs) const {
    link_inputs += gl_.identity;
    const XXH128_hash_t hash = XXH3_128bits(link_inputs.data(), link_inputs.size());
    std::array<char, 40> name{};
    std::snprintf(name.data(), name.size(), "%016llx%016llx.bin", static_cast<unsigned long long>(hash.high64),
                  static_cast<unsigned long long>(hash.low64));
    return name.data();
}

bool BinaryCache::load(const std::string& key, gl::Name program) const {
    constexpr std::uintmax_t largest = 1U << 28;
    const fs::path path = utf8_path(folder_) / key;
    std::error_code error;
    const std::uintmax_t size = fs::file_size(path, error);
    if (error || size <= sizeof(Prefix) || size > largest) return false;
    std::vector<char> entry(static_cast<std::size_t>(size));
    std::ifstream(path, std::ios::binary).read(entry.data(), static_cast<std::streamsize>(size));
    Prefix prefix{};
    std::memcpy(&prefix, entry.data(), sizeof prefix);
    // A format that the driver lacks would raise a GL error.
    if (prefix.checksum != checksum(entry, key) ||
        std::count(formats_.begin(), formats_.end(), static_cast<int>(prefix.format)) == 0)
        return false;
    gl_.ProgramBinary(program, static_cast<gl::Enum>(prefix.format), entry.data() + sizeof prefix,
                      static_cast<int>(size - sizeof prefix));
    return true;
}

void BinaryCache::store(const std::string& key, gl::Name program) const {
    int length = 0;
    gl_.GetProgramiv(program, gl::program_binary_length, &length);
    if (length <= 0) return;
    std::vector<char> entry(sizeof(Prefix) + static_cast<std::size_t>(length));
    gl::Enum format = 0;
    gl_.GetProgramBinary(program, length, &length, &format, entry.data() + sizeof(Prefix));
    entry.resize(sizeof(Prefix) + static_cast<std::size_t>(length));
    Prefix prefix{0, format};
    std::memcpy(entry.data(), &prefix, sizeof prefix);
    prefix.checksum = checksum(entry, key);
    std::memcpy(entry.data(), &prefix, sizeof prefix);

    // The checksum makes a half-written entry a miss, so it can be written in place.
    std::error_code ignored;
    fs::create_directories(utf8_path(folder_), ignored);
    std::ofstream(utf8_path(folder_) / key, std::ios::binary)
        .write(entry.data(), static_cast<std::streamsize>(entry.size()));
}

}  // namespace shv::detail
