#include "statistics.hpp"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace shv::detail {
namespace {

/// Student's t for 99%, two-sided. Past the table, the formula is within 0.003.
double critical_value(std::size_t freedom) {
    constexpr std::array table{63.657, 9.925, 5.841, 4.604, 4.032, 3.707, 3.499, 3.355, 3.250, 3.169};
    if (freedom <= table.size()) return table[freedom - 1];
    const auto n = static_cast<double>(freedom);
    return 2.576 + 4.92 / n + 10.1 / (n * n);
}

double batch_deviation(std::span<const double> frames, std::size_t batches) {
    std::vector<double> means;
    for (std::size_t i = 0; i < batches; ++i) {
        const std::size_t first = i * frames.size() / batches;
        means.push_back(spread_of(frames.subspan(first, (i + 1) * frames.size() / batches - first)).mean);
    }
    return spread_of(means).deviation;
}

}  // namespace

Spread spread_of(std::span<const double> values) {
    if (values.empty()) return {};
    const auto count = static_cast<double>(values.size());
    const double mean = std::accumulate(values.begin(), values.end(), 0.0) / count;
    double squares = 0;
    for (const double value : values) squares += (value - mean) * (value - mean);
    return {mean, std::sqrt(squares / std::max(count - 1, 1.0))};
}

Spread spread_of(const Rounds& rounds) {
    std::vector<double> all;
    for (const std::vector<double>& round : rounds) all.insert(all.end(), round.begin(), round.end());
    return spread_of(all);
}

double interval_between(const Rounds& one, const Rounds& other) {
    std::size_t count = one.size();
    double deviation = 0;
    if (count == 1) {
        count = std::min<std::size_t>(10, one[0].size());
        deviation = std::hypot(batch_deviation(one[0], count), batch_deviation(other[0], count));
    } else {
        std::vector<double> differences;
        for (std::size_t i = 0; i < count; ++i)
            differences.push_back(spread_of(one[i]).mean - spread_of(other[i]).mean);
        deviation = spread_of(differences).deviation;
    }
    return critical_value(count - 1) * deviation / std::sqrt(static_cast<double>(count));
}

}  // namespace shv::detail
