#include <random>

#include "bind/allocator.hpp"
#include "support/checks.hpp"

namespace shv::tool {
namespace {

constexpr int limit = 16;
constexpr unsigned bits = 6;

/// Tries every place for every size.
bool can_fit(std::vector<std::int64_t> sizes, std::uint32_t taken) {
    if (sizes.empty()) return true;
    const std::int64_t size = sizes.back();
    sizes.pop_back();
    for (std::int64_t start = 0; start + size <= limit; ++start) {
        const std::uint32_t run = ((1U << size) - 1) << start;
        if ((taken & run) == 0 && can_fit(sizes, taken | run)) return true;
        if (size == 1 && (taken & run) == 0) return false;  // only single slots are left, and any place is as good
    }
    return false;
}

TEST(Allocator, PassesTheLimitOnlyWhereNoArrangementFits) {
    int tight = 0;
    for (unsigned seed = 0; seed < 300; ++seed) {
        std::mt19937 random(seed);
        Diagrams diagrams;
        const auto condition = [&] { return random() % 3 == 0 ? Cond::always() : diagrams.variable(random() % bits); };
        std::deque<Request> requests;
        for (std::int64_t start = 1 + static_cast<int>(random() % 5); start < limit;
             start += 3 + static_cast<int>(random() % 9))
            requests.push_back({{condition(), 1}, {Cond::always(), start}, condition()});
        const std::size_t stated = requests.size();
        for (int i = 0; i < 9; ++i)
            requests.push_back({{condition(), 1 + static_cast<int>(random() % 4)}, {}, condition()});
        std::vector<Request*> pointers;
        pointers.reserve(requests.size());
        for (Request& request : requests) pointers.push_back(&request);
        allocate(pointers, limit, Unused::gives_way);

        for (std::uint64_t mask = 0; mask < 1U << bits; ++mask) {
            std::uint64_t taken = 0;
            std::uint32_t by_author = 0;
            std::vector<std::int64_t> sizes;
            for (std::size_t i = 0; i < requests.size(); ++i) {
                const Request& request = requests[i];
                const std::int64_t size = request.size.at(mask);
                const bool is_used = request.used.holds(mask);
                if (size == 0 || (!is_used && (i < stated || !request.start.domain().holds(mask)))) continue;
                ASSERT_TRUE(request.start.domain().holds(mask)) << "seed " << seed;
                const std::uint64_t run = ((std::uint64_t{1} << size) - 1) << request.start.at(mask);
                ASSERT_EQ(taken & run, 0U) << "seed " << seed;
                taken |= run;
                if (i < stated) by_author |= static_cast<std::uint32_t>(run);
                if (i >= stated && is_used) sizes.push_back(size);
            }
            std::ranges::sort(sizes);
            if (taken >> limit != 0) {
                ASSERT_FALSE(can_fit(sizes, by_author)) << "seed " << seed << ", mask " << mask;
            }
            tight += taken >> limit == 0 && std::popcount(taken) == limit ? 1 : 0;
        }
    }
    EXPECT_GT(tight, 100);
}

}  // namespace
}  // namespace shv::tool
