#include "bind/slots.hpp"

namespace shv::tool {

void Slots::take(std::int64_t start, std::int64_t size, Cond when) {
    const auto end = static_cast<std::size_t>(start + size);
    if (end > limits::interface_entries)
        throw LimitExceeded("the program needs too many locations", limits::interface_entries);
    if (end > taken_.size()) taken_.resize(end);
    for (auto slot = static_cast<std::size_t>(start); slot < end; ++slot) taken_[slot] |= when;
    while (full_ < taken_.size() && !(!taken_[full_]).possible()) ++full_;
}

Cond Slots::free(std::int64_t start, std::int64_t size, Cond when) const {
    const std::size_t end = std::min(static_cast<std::size_t>(start + size), taken_.size());
    for (auto slot = static_cast<std::size_t>(start); slot < end && when.possible(); ++slot) when -= taken_[slot];
    return when;
}

std::optional<std::int64_t> Slots::first_fit(std::int64_t size, Cond when, std::int64_t limit) const {
    if (has_given_up()) return {};
    std::int64_t start = lowest();
    for (std::int64_t slot = start; start + size <= limit; ++slot) {
        if (slot == start + size) return start;
        if (static_cast<std::size_t>(slot) < taken_.size() && taken_[static_cast<std::size_t>(slot)].meets(when))
            start = slot + 1;
    }
    return {};
}

void Slots::take_lowest(std::int64_t size, Cond when, Fact<std::int64_t>& starts) {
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

bool Slots::is_taken(std::int64_t slot, const Variant& variant) const {
    return slot < std::ssize(taken_) && taken_[static_cast<std::size_t>(slot)].holds(variant);
}

}  // namespace shv::tool
