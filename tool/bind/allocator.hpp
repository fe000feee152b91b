#pragma once

#include <cstdint>
#include <vector>

#include "base/condition/fact.hpp"

namespace shv::tool {

/// Something that needs a run of locations, units or bindings.
struct Request {
    /// In the variants that declare it.
    Fact<std::int64_t> size;
    /// Where the author has chosen its start; `allocate` adds the rest.
    Fact<std::int64_t> start;
    Cond used = Cond::always();
    /// Set by `allocate`: where it passes the limit although the sizes of all that is used add up to no more.
    Cond crowded_out{};
};

/// What becomes of a request in the variants that do not use it, when there is no room for everything.
enum class Unused : std::uint8_t {
    gives_way,        ///< it may get no number, and others may take the one that its author chose
    keeps_own_start,  ///< it may get no number
    comes_last,       ///< it always gets one
};

/// Gives each request a start, trying in turn until all fits below `limit`:
///   1. one start for all variants, and slots that nothing else ever has;
///   2. one start for all variants, on slots that only other variants use;
///   3. the same for just what is used, and where that finds no room, in each variant the lowest free start;
///   4. for the variants that still pass the limit, all that they use packed anew.
void allocate(const std::vector<Request*>& requests, std::int64_t limit, Unused unused);

}  // namespace shv::tool
