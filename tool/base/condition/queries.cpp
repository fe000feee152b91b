#include "base/condition/queries.hpp"

#include <limits>
#include <unordered_map>
#include <vector>

namespace shv::tool {
namespace {

using Memo = std::unordered_map<std::uint32_t, Cond>;

Cond choose(Cond top, Cond low, Cond high) {
    if (low == top.low() && high == top.high()) return top;
    const Cond variable = top.diagrams().variable(top.variable());
    return (variable & high) | (low - variable);
}

Cond project_onto(Cond cond, const Variant& kept, Memo& memo) {
    if (cond.is_constant()) return cond;
    if (const auto found = memo.find(cond.id()); found != memo.end()) return found->second;
    const Cond low = project_onto(cond.low(), kept, memo);
    const Cond high = project_onto(cond.high(), kept, memo);
    return memo[cond.id()] = kept[cond.variable()] ? choose(cond, low, high) : low | high;
}

Fact<Cond> driver_parts(Cond cond, std::unordered_map<std::uint32_t, Fact<Cond>>& memo) {
    if (cond.is_constant()) return {Cond::always(), cond};
    if (const auto found = memo.find(cond.id()); found != memo.end()) return found->second;
    Fact<Cond> parts = driver_parts(cond.low(), memo);
    const Fact<Cond> high = driver_parts(cond.high(), memo);
    if (cond.variable() < mask_bits) {
        parts.fold(high.within(cond.diagrams().variable(cond.variable())), [](Cond, Cond on) { return on; });
    } else {
        parts.fold(high, [&](Cond off, Cond on) { return choose(cond, off, on); });
    }
    return memo[cond.id()] = parts;
}

/// The satisfying share of all assignments, in units of 2^-64. Exact, since a mask has at most 64 bits.
std::uint64_t share(Cond cond, std::unordered_map<std::uint32_t, std::uint64_t>& memo) {
    if (const auto found = memo.find(cond.id()); found != memo.end()) return found->second;
    const auto half = [&](Cond side) -> std::uint64_t {
        if (side.is_constant()) return side == Cond::always() ? std::uint64_t{1} << 63 : 0;
        return share(side, memo) / 2;
    };
    const std::uint64_t result = half(cond.low()) + half(cond.high());
    return memo[cond.id()] = result;
}

}  // namespace

Variant support(std::span<const Cond> conds) {
    Variant variables;
    std::vector<bool> seen;
    std::vector<Cond> open(conds.begin(), conds.end());
    while (!open.empty()) {
        const Cond cond = open.back();
        open.pop_back();
        if (cond.is_constant()) continue;
        const std::size_t node = cond.id() / 2;
        if (node >= seen.size()) seen.resize(node + 1);
        if (seen[node]) continue;
        seen[node] = true;
        variables.set(cond.variable());
        open.push_back(cond.low());
        open.push_back(cond.high());
    }
    return variables;
}

Variant pick(Cond cond, const Variant& preferred) {
    Variant variant = preferred;
    while (!cond.is_constant()) {
        const bool on = cond.low() == Cond::never() || (preferred[cond.variable()] && cond.high() != Cond::never());
        variant[cond.variable()] = on;
        cond = on ? cond.high() : cond.low();
    }
    return variant;
}

Cond one_path(Cond cond) {
    if (cond.is_constant()) return cond;
    const bool on = cond.low() == Cond::never();
    return on ? choose(cond, Cond::never(), one_path(cond.high())) : choose(cond, one_path(cond.low()), Cond::never());
}

Cond project_onto(Cond cond, const Variant& kept) {
    Memo memo;
    return project_onto(cond, kept, memo);
}

Fact<Cond> driver_parts(Cond cond) {
    std::unordered_map<std::uint32_t, Fact<Cond>> memo;
    return driver_parts(cond, memo);
}

std::uint64_t count(Cond cond, unsigned bits) {
    if (cond == Cond::never()) return 0;
    if (cond == Cond::always()) {
        return bits == mask_bits ? std::numeric_limits<std::uint64_t>::max() : std::uint64_t{1} << bits;
    }
    std::unordered_map<std::uint32_t, std::uint64_t> memo;
    return share(cond, memo) >> (mask_bits - bits);
}

std::uint64_t mask_of(const Variant& variant) { return (variant & Variant(~std::uint64_t{0})).to_ullong(); }

}  // namespace shv::tool
