#pragma once

#include <span>
#include <vector>

namespace shv::detail {

/// Frame times of one phase, round by round.
using Rounds = std::vector<std::vector<double>>;

struct Spread {
    double mean = 0;
    double deviation = 0;
};

Spread spread_of(std::span<const double> values);
Spread spread_of(const Rounds& rounds);

/// Half the width of the 99% confidence interval for the difference of two phases' means. Neighbouring frames are
/// alike, so it counts rounds, each against its partner; a single round is cut into ten batches.
double interval_between(const Rounds& one, const Rounds& other);

}  // namespace shv::detail
