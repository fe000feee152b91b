#pragma once

#include "front/analysis/extents.hpp"

namespace shv::tool {

/// A run of locations, units or bindings that a variable takes in some variants.
struct Claim {
    std::size_t stage;
    const Variable* variable;
    Cond when;
    std::int64_t first;
    std::int64_t end;
};

/// Calls `visit(earlier, later, where both are there)` for each two claims that share a number and not their name.
template <std::derived_from<Claim> Kind, class Visit>
void for_each_overlap(std::vector<Kind> claims, const Visit& visit) {
    std::ranges::stable_sort(claims, {}, &Claim::first);
    for (auto a = claims.begin(); a != claims.end(); ++a) {
        for (auto b = a + 1; b != claims.end() && b->first < a->end; ++b) {
            if (a->variable->link_name() == b->variable->link_name() || !a->when.meets(b->when)) continue;
            const bool in_order = std::pair(a->stage, a->variable->token) < std::pair(b->stage, b->variable->token);
            visit(in_order ? *a : *b, in_order ? *b : *a, a->when & b->when);
        }
    }
}

}  // namespace shv::tool
