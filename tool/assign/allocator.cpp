#include "assign/allocator.hpp"

#include <optional>

namespace shv::tool {
namespace {

std::int64_t largest(const Fact<std::int64_t>& sizes) {
    std::int64_t result = 0;
    for (const auto& size : sizes) result = std::max(result, size.value);
    return result;
}

/// For each slot, the variants in which it is taken.
class Slots {
public:
    void take(std::int64_t start, std::int64_t size, Cond when) {
        const auto end = static_cast<std::size_t>(start + size);
        if (end > limits::interface_entries)
            throw LimitExceeded("the program needs too many locations", limits::interface_entries);
        if (end > taken_.size()) taken_.resize(end);
        for (auto slot = static_cast<std::size_t>(start); slot < end; ++slot) taken_[slot] |= when;
        while (full_ < taken_.size() && !(!taken_[full_]).possible()) ++full_;
    }

    /// The part of `when` in which the run is free.
    [[nodiscard]] Cond free(std::int64_t start, std::int64_t size, Cond when) const {
        const std::size_t end = std::min(static_cast<std::size_t>(start + size), taken_.size());
        for (auto slot = static_cast<std::size_t>(start); slot < end && when.possible(); ++slot) when -= taken_[slot];
        return when;
    }

    [[nodiscard]] std::optional<std::int64_t> first_fit(std::int64_t size, Cond when, std::int64_t limit) const {
        if (has_given_up()) return {};
        std::int64_t start = lowest();
        for (std::int64_t slot = start; start + size <= limit; ++slot) {
            if (slot == start + size) return start;
            if (static_cast<std::size_t>(slot) < taken_.size() && taken_[static_cast<std::size_t>(slot)].meets(when))
                start = slot + 1;
        }
        return {};
    }

    /// Takes the lowest free run in each variant. Packing like this can make the conditions grow without end, so past
    /// a bound the rest goes above all that is taken.
    void take_lowest(std::int64_t size, Cond when, Fact<std::int64_t>& starts) {
        const auto top = std::ssize(taken_);
        for (std::int64_t start = lowest(); when.possible(); ++start) {
            if (has_given_up()) start = std::max(start, top);
            const std::size_t nodes = when.is_constant() ? 0 : when.diagrams().size();
            const Cond fits = free(start, size, when);
            if (fits.possible()) take(start, size, fits);
            starts.add(fits, start);
            new_nodes_ += when.is_constant() ? 0 : when.diagrams().size() - nodes;
            when -= fits;
        }
    }

private:
    [[nodiscard]] bool has_given_up() const { return new_nodes_ > 50'000; }
    [[nodiscard]] std::int64_t lowest() const { return static_cast<std::int64_t>(full_); }

    std::size_t new_nodes_ = 0;
    std::vector<Cond> taken_;
    std::size_t full_ = 0;  // the slots below are taken in every variant
};

/// Returns the starts, or nothing if `exclusive` and they do not fit.
std::optional<std::vector<Fact<std::int64_t>>> try_allocate(const std::vector<Request*>& requests, std::int64_t limit,
                                                            bool exclusive) {
    Slots slots;
    const auto claim = [&](Cond when) { return exclusive ? Cond::always() : when; };
    std::vector<Fact<std::int64_t>> starts;
    for (const Request* request : requests) {
        starts.push_back(request->start);
        for (const auto& [when, start] : request->start) {
            for (const auto& [here, size] : request->size.within(when)) slots.take(start, size, claim(here));
        }
    }
    for (std::size_t i = 0; i < requests.size(); ++i) {
        const Fact<std::int64_t> sizes = requests[i]->size.within(!starts[i].domain());
        const Cond open = sizes.domain();
        if (sizes.empty()) continue;
        // Where the author chose a start for some variants, the others get the same one if it is free there.
        const bool may_follow =
            !exclusive && !starts[i].empty() && slots.free(starts[i].front().value, largest(sizes), open).covers(open);
        if (exclusive && !starts[i].empty()) return {};
        const auto start = may_follow ? starts[i].front().value : slots.first_fit(largest(sizes), claim(open), limit);
        if (start) {
            starts[i].add(open, *start);
            for (const auto& [when, size] : sizes) slots.take(*start, size, claim(when));
            continue;
        }
        if (exclusive) return {};
        for (const auto& [when, size] : sizes) slots.take_lowest(size, when, starts[i]);
    }
    return starts;
}

}  // namespace

void allocate(const std::vector<Request*>& requests, std::int64_t limit) {
    auto starts = try_allocate(requests, limit, true);
    if (!starts) starts = try_allocate(requests, limit, false);
    for (std::size_t i = 0; i < requests.size(); ++i) requests[i]->start = std::move((*starts)[i]);
}

}  // namespace shv::tool
