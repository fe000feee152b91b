#include "base/condition/cond.hpp"

#include <algorithm>
#include <utility>

namespace shv::tool {
namespace {

constexpr std::size_t first_table_size = 1024;
constexpr std::size_t largest_cache = std::size_t{1} << 20;

std::size_t scatter(std::uint64_t a, std::uint64_t b, std::uint64_t c = 0) {
    return ((a * 0x9E3779B97F4A7C15ULL) ^ (b * 0xC2B2AE3D27D4EB4FULL) ^ (c * 0x165667B19E3779F9ULL)) >> 32;
}

}  // namespace

Cond Cond::conjoin(Cond a, Cond b) { return a.diagrams().conjoin(a, b); }

Diagrams::Diagrams(std::size_t case_limit)
    : unique_(first_table_size),
      conjunctions_(first_table_size),
      intersections_(first_table_size),
      levels_(variable_count),
      case_limit_(case_limit) {}

Cond Diagrams::variable(unsigned index) {
    if (levels_[index] == 0) levels_[index] = static_cast<std::uint8_t>(++level_count_);
    return make(index, Cond::never(), Cond::always());
}

void Diagrams::set_legal(Cond legal) {
    legal_ = legal;
    for (DiagramNode& node : nodes_) std::ranges::fill(node.known, DiagramNode::Known::not_yet);
}

Cond Diagrams::make(unsigned variable, Cond low, Cond high) {
    if (low == high) return low;
    if ((low.edge_ & 1) != 0) return !make(variable, !low, !high);

    const std::size_t wrap = unique_.size() - 1;
    std::size_t at = scatter(low.id(), high.id(), variable) & wrap;
    for (; unique_[at] != nullptr; at = (at + 1) & wrap) {
        const DiagramNode* node = unique_[at];
        if (node->low == low && node->high == high && node->variable == variable) {
            return Cond(reinterpret_cast<std::uintptr_t>(node));
        }
    }
    if (nodes_.size() == limits::diagram_nodes) {
        throw LimitExceeded("the conditions need too many diagram nodes", limits::diagram_nodes);
    }
    const auto id = static_cast<std::uint32_t>(nodes_.size() + 1);
    nodes_.push_back({low, high, this, id, static_cast<std::uint8_t>(variable), levels_[variable], {}});
    unique_[at] = &nodes_.back();
    if (nodes_.size() * 2 > unique_.size()) grow();
    return Cond(reinterpret_cast<std::uintptr_t>(&nodes_.back()));
}

void Diagrams::grow() {
    unique_.assign(unique_.size() * 4, nullptr);
    const std::size_t wrap = unique_.size() - 1;
    for (DiagramNode& node : nodes_) {
        std::size_t at = scatter(node.low.id(), node.high.id(), node.variable) & wrap;
        while (unique_[at] != nullptr) at = (at + 1) & wrap;
        unique_[at] = &node;
    }
    if (const std::size_t size = std::min(unique_.size() / 2, largest_cache); size > conjunctions_.size()) {
        conjunctions_.assign(size, {});
        intersections_.assign(size, {});
    }
}

Diagrams::Cached& Diagrams::slot(std::vector<Cached>& cache, Cond a, Cond b) {
    return cache[scatter(a.edge_, b.edge_) & (cache.size() - 1)];
}

Cond Diagrams::conjoin(Cond a, Cond b) {
    if (a == !b) return Cond::never();
    if (level(a) < level(b)) std::swap(a, b);
    if (const Cached& known = slot(conjunctions_, a, b); known.a == a && known.b == b) return known.result;

    const bool same_variable = level(a) == level(b);
    const Cond low = a.low() & (same_variable ? b.low() : b);
    const Cond high = a.high() & (same_variable ? b.high() : b);
    const Cond result = make(a.variable(), low, high);
    slot(conjunctions_, a, b) = {a, b, result};
    return result;
}

bool Diagrams::intersect(Cond a, Cond b) {
    if (a == Cond::never() || b == Cond::never() || a == !b) return false;
    if (a.is_constant() || b.is_constant() || a == b) return true;
    if (level(a) < level(b)) std::swap(a, b);
    Cached& known = slot(intersections_, a, b);
    if (known.a == a && known.b == b) return known.result == Cond::always();

    const bool same_variable = level(a) == level(b);
    const bool result =
        intersect(a.low(), same_variable ? b.low() : b) || intersect(a.high(), same_variable ? b.high() : b);
    known = {a, b, result ? Cond::always() : Cond::never()};
    return result;
}

}  // namespace shv::tool
