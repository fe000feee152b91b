#pragma once

#include "check/link/linking.hpp"

namespace shv::tool {

using Shares = std::vector<Case<std::int64_t>>;

/// As pack::Usage.
struct Usage {
    std::string what;
    std::int64_t limit;
    bool is_stated;
    Shares shares;
};

/// Where the shares add up to more than `limit`.
Cond exceeds(Shares shares, std::int64_t limit, Cond within);

/// Counts what `main` reaches. Past the project's `[limits]` is an error; without one, past the guarantee a warning.
std::vector<Usage> check_resources(const Linking& linking);

}  // namespace shv::tool
