#include "check/validate/cover.hpp"

#include <algorithm>
#include <unordered_map>

#include "base/condition/queries.hpp"

namespace shv::tool {
namespace {

/// The share of all bindings in which a condition holds.
double share(Cond cond, std::unordered_map<std::uint32_t, double>& memo) {
    if (cond.is_constant()) return cond == Cond::always() ? 1 : 0;
    if (const auto found = memo.find(cond.id()); found != memo.end()) return found->second;
    const double result = (share(cond.low(), memo) + share(cond.high(), memo)) / 2;
    return memo[cond.id()] = result;
}

/// The conjunction of many conditions can be far larger than any of them. Then a part of it does as well.
Cond narrowed(Cond candidates, Cond to) {
    constexpr std::size_t most_new_nodes = 200;
    if (to.is_constant()) return candidates;
    const std::size_t before = to.diagrams().size();
    const Cond both = candidates & to;
    return to.diagrams().size() - before > most_new_nodes ? one_path(both) : both;
}

}  // namespace

bool Witness::meets(const Obligation& obligation) const {
    return whole || (!obligation.whole && (obligation.function == Obligation::global ||
                                           std::ranges::binary_search(functions, obligation.function)));
}

Cover::Cover(std::vector<Obligation> obligations) : obligations_(std::move(obligations)) {
    std::unordered_map<std::uint32_t, std::size_t> positions;
    for (const Obligation& obligation : obligations_) {
        const auto [known, is_new] = positions.try_emplace(obligation.when.id(), groups_.size());
        if (is_new) groups_.push_back({obligation.when, {}});
        groups_[known->second].open.push_back(&obligation);
    }
    // The rarest first: they fix a witness, and the common ones mostly hold in it anyway.
    std::unordered_map<std::uint32_t, double> memo;
    std::ranges::stable_sort(groups_, {}, [&](const Group& group) { return share(group.when, memo); });
}

Cover::Choice Cover::choose(Cond allowed, std::size_t most) const {
    std::vector<const Group*> waiting;
    for (const Group& group : groups_) {
        if (!group.open.empty() && intersect(group.when, allowed)) waiting.push_back(&group);
    }
    Choice choice;
    while (!waiting.empty()) {
        if (choice.witnesses.size() == most) {
            choice.unmet = waiting.front()->open.front();
            break;
        }
        Cond candidates = allowed;
        for (const Group* group : waiting) {
            if (intersect(group->when, candidates)) candidates = narrowed(candidates, group->when);
        }
        Witness witness{pick(candidates), false, {}};
        std::erase_if(waiting, [&](const Group* group) {
            if (!group->when.holds(witness.variant)) return false;
            for (const Obligation* obligation : group->open) {
                witness.whole = witness.whole || obligation->whole;
                const bool is_new = witness.functions.empty() || witness.functions.back() != obligation->function;
                if (is_new && obligation->function != Obligation::global)
                    witness.functions.push_back(obligation->function);
            }
            return true;
        });
        std::ranges::sort(witness.functions);
        choice.witnesses.push_back(std::move(witness));
    }
    return choice;
}

const Obligation* Cover::close_met(const Witness& witness, Cond& misparsed) {
    const Obligation* unknown = nullptr;
    for (Group& group : groups_) {
        if (group.open.empty() || !group.when.holds(witness.variant)) continue;
        std::erase_if(group.open, [&](const Obligation* obligation) {
            if (!witness.meets(*obligation)) return false;
            if (obligation->unknown) {
                unknown = obligation;
                misparsed |= obligation->when;
            }
            return true;
        });
    }
    return unknown;
}

std::vector<const Obligation*> Cover::open_in(const Variant& variant) const {
    std::vector<const Obligation*> result;
    for (const Group& group : groups_) {
        if (group.when.holds(variant)) result.insert(result.end(), group.open.begin(), group.open.end());
    }
    return result;
}

}  // namespace shv::tool
