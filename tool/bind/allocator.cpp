#include "bind/allocator.hpp"

#include <numeric>
#include <set>

#include "base/condition/queries.hpp"
#include "bind/slots.hpp"
#include "check/link/resources.hpp"

namespace shv::tool {
namespace {

using Counts = Fact<std::int64_t>;
using Order = std::vector<std::size_t>;

std::int64_t largest(const Counts& sizes) {
    std::int64_t result = 0;
    for (const auto& size : sizes) result = std::max(result, size.value);
    return result;
}

/// Starts for some of the requests' variants, and the slots that they take.
struct Arrangement {
    std::vector<Counts> starts;
    Slots slots;

    /// Gives request `i` one start in all the variants of `sizes`, if there is one. An `exclusive` one keeps others off
    /// its slots even in variants that lack it.
    bool place_fixed(std::size_t i, const Counts& sizes, std::int64_t limit, bool exclusive = false) {
        if (sizes.empty()) return true;
        if (exclusive && !starts[i].empty()) return false;
        const Cond open = sizes.domain();
        const std::int64_t size = largest(sizes);
        // Where it has a start in other variants, it gets the same one if that is free.
        const bool may_follow = !starts[i].empty() && slots.free(starts[i].front().value, size, open).covers(open);
        const auto start =
            may_follow ? starts[i].front().value : slots.first_fit(size, exclusive ? Cond::always() : open, limit);
        if (!start) return false;
        starts[i].add(open, *start);
        for (const auto& [when, count] : sizes) slots.take(*start, count, exclusive ? Cond::always() : when);
        return true;
    }

    void place_lowest(std::size_t i, const Counts& sizes) {
        for (const auto& [when, size] : sizes) slots.take_lowest(size, when, starts[i]);
    }
};

/// Looks for an order in which sizes, each put at the lowest free slot, fit into one variant's gaps.
class OrderSearch {
public:
    OrderSearch(const Slots& slots, const Variant& variant, std::vector<std::int64_t> sizes, std::int64_t limit)
        : slots_(slots), variant_(variant), sizes_(std::move(sizes)), limit_(limit) {}

    std::optional<Order> run() && {
        // Single slots fill whatever gaps are left.
        Order last;
        for (std::size_t i = 0; i < sizes_.size(); ++i) {
            if (sizes_[i] > 1) continue;
            last.push_back(i);
            sizes_[i] = 0;
        }
        if (!fill_from(0, std::accumulate(sizes_.begin(), sizes_.end(), std::int64_t{0}))) return {};
        order_.insert(order_.end(), last.begin(), last.end());
        return std::move(order_);
    }

private:
    bool fill_from(std::int64_t slot, std::int64_t left) {
        if (left == 0) return true;
        for (; slot + left <= limit_ && ++steps_ < 100'000 && order_.size() < limits::nesting; ++slot) {
            std::int64_t gap = 0;
            while (slot + gap < limit_ && !slots_.is_taken(slot + gap, variant_)) ++gap;
            std::set<std::int64_t> tried{0};
            for (std::size_t i = 0; i < sizes_.size(); ++i) {
                if (sizes_[i] > gap || !tried.insert(sizes_[i]).second) continue;
                const std::int64_t size = std::exchange(sizes_[i], 0);
                order_.push_back(i);
                if (fill_from(slot + size, left - size)) return true;
                order_.pop_back();
                sizes_[i] = size;
            }
            slot += gap;  // the rest of this gap stays empty
        }
        return false;
    }

    const Slots& slots_;
    Variant variant_;
    std::vector<std::int64_t> sizes_;  // 0 once placed
    std::int64_t limit_;
    Order order_;
    std::size_t steps_ = 0;
};

class Allocator {
public:
    Allocator(const std::vector<Request*>& requests, std::int64_t limit, Unused unused)
        : requests_(requests), limit_(limit), unused_(unused) {}

    std::vector<Counts> run() && {
        for (const bool exclusive : {true, false}) {
            Arrangement all = stated(true, exclusive);
            std::size_t placed = 0;
            while (placed < requests_.size() && all.place_fixed(placed, open(placed), limit_, exclusive)) ++placed;
            if (placed == requests_.size()) return std::move(all.starts);
        }
        Arrangement best = stated(true, false);
        for (std::size_t i = 0; i < requests_.size(); ++i) {
            const Counts& sizes = wanted_.emplace_back(open(i).within(requests_[i]->used));
            if (!best.place_fixed(i, sizes, limit_)) best.place_lowest(i, sizes);
        }
        if (unused_ != Unused::comes_last) repack(best);
        for (std::size_t i = 0; i < requests_.size(); ++i) {
            const Counts sizes = open(i).within(!requests_[i]->used);
            if (unused_ == Unused::comes_last) {
                best.place_lowest(i, sizes);
            } else if (best.starts[i].empty() || best.starts[i].front().value + largest(sizes) <= limit_) {
                best.place_fixed(i, sizes, limit_);
            }
        }
        return std::move(best.starts);
    }

private:
    /// Its sizes where the author has chosen no start.
    [[nodiscard]] Counts open(std::size_t i) const { return requests_[i]->size.within(!requests_[i]->start.domain()); }

    [[nodiscard]] Arrangement stated(bool with_unused, bool exclusive) const {
        Arrangement result;
        for (const Request* request : requests_) {
            result.starts.push_back(request->start);
            for (const auto& [when, start] : request->start.within(with_unused ? Cond::always() : request->used)) {
                for (const auto& [here, size] : request->size.within(when))
                    result.slots.take(start, size, exclusive ? Cond::always() : here);
            }
        }
        return result;
    }

    [[nodiscard]] Cond past_limit(const Arrangement& arrangement, std::size_t i) const {
        Cond past;
        for (const auto& [when, size] : wanted_[i])
            past |=
                when & arrangement.starts[i].where([&, count = size](std::int64_t at) { return at + count > limit_; });
        return past;
    }

    [[nodiscard]] Cond past_limit(const Arrangement& arrangement) const {
        Cond past;
        for (std::size_t i = 0; i < requests_.size(); ++i) past |= past_limit(arrangement, i);
        return past;
    }

    /// The part of `variants` in which there are enough free slots, wherever they lie.
    [[nodiscard]] Cond has_room(const Slots& fixed, Cond variants) const {
        std::map<Cond, std::int64_t> amounts;
        for (std::int64_t slot = 0; slot < std::min(limit_, fixed.end()); ++slot)
            ++amounts[!fixed.free(slot, 1, Cond::always())];
        amounts.erase(Cond::never());
        for (const Counts& sizes : wanted_) {
            for (const auto& [when, size] : sizes) amounts[when] += size;
        }
        Shares shares;
        for (const auto& [when, amount] : amounts) shares.push_back({when, amount});
        return variants - exceeds(std::move(shares), limit_, variants);
    }

    /// Packs the variants in one order, keeps the result where it fits, and returns where it does not.
    Cond try_order(Arrangement& best, const Arrangement& fixed, const Order& order, Cond variants) const {
        Arrangement packed = fixed;
        for (const std::size_t i : order) packed.place_lowest(i, wanted_[i].within(variants));
        const Cond fits = variants - past_limit(packed);
        if (!fits.possible()) return variants;
        Arrangement merged = stated(true, false);
        for (std::size_t i = 0; i < requests_.size(); ++i) {
            for (const auto& [wanted, size] : wanted_[i]) {
                for (const Counts& part :
                     {best.starts[i].within(wanted - fits), packed.starts[i].within(wanted & fits)}) {
                    for (const auto& [when, start] : part) {
                        merged.starts[i].add(when, start);
                        merged.slots.take(start, size, when);
                    }
                }
            }
        }
        best = std::move(merged);
        return variants - fits;
    }

    /// The variants that have at least the long runs that one has, and no more room for them.
    [[nodiscard]] Cond no_easier_than(const Variant& variant, const Slots& fixed) const {
        Cond harder = Cond::always();
        for (const Counts& wanted : wanted_) {
            const std::int64_t size = wanted.at(variant);
            if (size > 1) harder &= wanted.where([&](std::int64_t other) { return other >= size; });
        }
        for (std::int64_t slot = 0; slot < fixed.end(); ++slot) {
            if (fixed.is_taken(slot, variant)) harder -= fixed.free(slot, 1, Cond::always());
        }
        return harder;
    }

    /// Starts that are the same in all variants leave gaps, and so do those that the author chose. Text order closes
    /// the first kind. For the second, an order is sought that suits one variant, and it mostly suits many.
    void repack(Arrangement& best) const {
        Cond failing = past_limit(best);
        if (!failing.possible()) return;
        const Arrangement fixed = stated(unused_ == Unused::keeps_own_start, false);
        const Cond roomy = failing = has_room(fixed.slots, failing);
        Order in_text(requests_.size());
        std::iota(in_text.begin(), in_text.end(), 0);
        if (failing.possible()) failing = try_order(best, fixed, in_text, failing);
        constexpr int most_searches = 32;
        const bool has_gaps = fixed.slots.end() > 0;
        for (int search = 0; has_gaps && search < most_searches && failing.possible(); ++search) {
            const Variant variant = pick(failing.is_constant() ? failing : failing & failing.diagrams().legal());
            std::vector<std::int64_t> sizes;
            sizes.reserve(wanted_.size());
            for (const Counts& wanted : wanted_) sizes.push_back(wanted.at(variant));
            const std::optional<Order> order = OrderSearch(fixed.slots, variant, std::move(sizes), limit_).run();
            failing = order ? try_order(best, fixed, *order, failing) : failing - no_easier_than(variant, fixed.slots);
        }
        for (std::size_t i = 0; i < requests_.size(); ++i) requests_[i]->crowded_out = past_limit(best, i) & roomy;
    }

    const std::vector<Request*>& requests_;
    std::int64_t limit_;
    Unused unused_;
    /// By request: its sizes where it is used and has no start of the author's.
    std::vector<Counts> wanted_;
};

}  // namespace

void allocate(const std::vector<Request*>& requests, std::int64_t limit, Unused unused) {
    std::vector<Counts> starts = Allocator(requests, limit, unused).run();
    for (std::size_t i = 0; i < requests.size(); ++i) requests[i]->start = std::move(starts[i]);
}

}  // namespace shv::tool
