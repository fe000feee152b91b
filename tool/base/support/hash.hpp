#pragma once

#include <cstdint>
#include <string_view>

#include <xxhash.h>

namespace shv::tool {

using Hash = std::uint64_t;

inline Hash hash_text(std::string_view text) { return XXH3_64bits(text.data(), text.size()); }

/// Appends values to a running hash. Order matters.
template <class... Values>
Hash mix(Hash seed, Values... values) {
    const std::uint64_t words[] = {seed, static_cast<std::uint64_t>(values)...};  // NOLINT(*-avoid-c-arrays)
    return XXH3_64bits(words, sizeof words);
}

}  // namespace shv::tool
