#pragma once

#include "shv/pack_reader.hpp"

namespace shv::tool {

struct WorstCase {
    std::int64_t amount = 0;
    std::uint64_t mask = 0;
};

/// For each of an edition's usages, the legal variant that uses most; nothing where that is too hard to find.
std::vector<std::optional<WorstCase>> worst_cases(const pack::Reader& reader, const pack::Edition& edition);

}  // namespace shv::tool
