#pragma once

#include <cstdint>
#include <vector>

#include "condition/fact.hpp"

namespace shv::tool {

/// Something that needs a run of locations, units or bindings.
struct Request {
    Fact<std::int64_t> size;
    /// Where the author has chosen its start; `allocate` adds the rest.
    Fact<std::int64_t> start;
};

/// Gives each request a start, trying in turn until all fits below `limit`:
///   1. one start for all variants, and slots that nothing else ever has;
///   2. one start for all variants, on slots that only other variants use;
///   3. in each variant, the lowest free start.
void allocate(const std::vector<Request*>& requests, std::int64_t limit);

}  // namespace shv::tool
