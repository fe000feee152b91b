#pragma once

#include <optional>
#include <vector>

#include "base/condition/fact.hpp"

namespace shv::tool {

/// For each location, unit or binding, the variants in which it is taken.
class Slots {
public:
    void take(std::int64_t start, std::int64_t size, Cond when);

    /// The part of `when` in which the run is free.
    [[nodiscard]] Cond free(std::int64_t start, std::int64_t size, Cond when) const;

    /// The lowest run below `limit` that is free in all of `when`.
    [[nodiscard]] std::optional<std::int64_t> first_fit(std::int64_t size, Cond when, std::int64_t limit) const;

    /// Takes the lowest free run in each variant. Packing like this can make the conditions grow without end, so past
    /// a bound the rest goes above all that is taken.
    void take_lowest(std::int64_t size, Cond when, Fact<std::int64_t>& starts);

    /// One past the highest slot that any variant has taken.
    [[nodiscard]] std::int64_t end() const { return std::ssize(taken_); }
    [[nodiscard]] bool is_taken(std::int64_t slot, const Variant& variant) const;

private:
    [[nodiscard]] bool has_given_up() const { return new_nodes_ > 50'000; }
    [[nodiscard]] std::int64_t lowest() const { return static_cast<std::int64_t>(full_); }

    std::size_t new_nodes_ = 0;
    std::vector<Cond> taken_;
    std::size_t full_ = 0;  // the slots below are taken in every variant
};

}  // namespace shv::tool
