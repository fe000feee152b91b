#include "commands/report/worst_case.hpp"

#include "base/condition/queries.hpp"
#include "base/condition/unpack.hpp"
#include "check/link/resources.hpp"

namespace shv::tool {
namespace {

std::optional<WorstCase> worst_case(const pack::Reader& reader, const pack::Edition& edition,
                                    const pack::Usage& usage) try {
    Diagrams diagrams;
    UnpackedConditions conditions(reader, [&](unsigned bit) { return diagrams.variable(bit); });
    const Cond legal = conditions(edition.legal);
    Shares shares;
    std::int64_t at_most = 0;
    for (const pack::Share share : reader[usage.shares]) {
        shares.push_back({conditions(share.when), share.amount});
        at_most += share.amount;
    }
    WorstCase worst{0, mask_of(pick(legal))};
    // Mostly the answer is near the sum of all shares, where the test is cheap; so the steps down start small.
    for (std::int64_t step = 1; worst.amount < at_most; step *= 2) {
        const std::int64_t tried = std::max(at_most - step, (worst.amount + at_most) / 2);
        const Cond over = exceeds(shares, tried, legal);
        if (over == Cond::never()) {
            at_most = tried;
            continue;
        }
        worst = {0, mask_of(pick(over))};
        reader.for_each(usage.shares, worst.mask, [&](const pack::Share& share) { worst.amount += share.amount; });
    }
    return worst;
} catch (const LimitExceeded&) {
    return {};
}

}  // namespace

std::vector<std::optional<WorstCase>> worst_cases(const pack::Reader& reader, const pack::Edition& edition) {
    std::vector<std::optional<WorstCase>> all;
    for (const pack::Usage usage : reader[edition.usages]) all.push_back(worst_case(reader, edition, usage));
    return all;
}

}  // namespace shv::tool
