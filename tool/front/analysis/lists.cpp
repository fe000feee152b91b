#include "front/analysis/lists.hpp"

namespace shv::tool {
namespace {

/// For each entry, how many entries come before it.
std::vector<Fact<std::size_t>> positions(const std::vector<Cond>& entries, Cond when, Fact<std::size_t>& length) {
    std::vector<Fact<std::size_t>> result;
    length = {when, 0};
    for (const Cond entry : entries) {
        result.push_back(length.within(entry));
        length.update(entry, [](std::size_t n) { return n + 1; });
    }
    return result;
}

Cond equal(const Fact<std::size_t>& left, const Fact<std::size_t>& right) {
    Cond result;
    for (const auto& a : left) {
        for (const auto& b : right) {
            if (a.value == b.value) result |= a.when & b.when;
        }
    }
    return result;
}

/// The usual case, in which both lists were written under the same conditionals.
bool pair_in_step(const std::vector<Cond>& left, const std::vector<Cond>& right, Cond when, Pairings& result) {
    std::size_t j = 0;
    const auto skip_absent = [&] {
        while (j < right.size() && !right[j].meets(when)) ++j;
    };
    for (std::size_t i = 0; i < left.size(); ++i) {
        if (!left[i].meets(when)) continue;
        skip_absent();
        if (j == right.size() || !left[i].covers(right[j] & when) || !right[j].covers(left[i] & when)) return false;
        result.pairs.push_back({i, j++, left[i] & when});
    }
    skip_absent();
    result.same_length = when;
    return j == right.size();
}

/// Adds the element that starts at `first`: once for each place where it can end.
void add_element(const Item* first, const Item* end, Cond when, std::vector<Element>& elements) {
    const Item* last = first;
    Cond ended;
    for (const Item* item = first; item != end && when.possible(); item = item->next_sibling()) {
        if (!item->token->when.meets(when)) continue;
        if (item->token->is(",")) {
            ended |= when & item->token->when;
            when -= item->token->when;
            continue;
        }
        if (ended.possible()) elements.push_back({std::exchange(ended, Cond::never()), {first, last}});
        last = item->next_sibling();
    }
    elements.push_back({ended | when, {first, last}});
}

}  // namespace

List cut_at_commas(Expression items, Cond when) {
    List list;
    Cond at_start = when;
    Cond had_comma;
    const Item* end = items.data() + items.size();
    for (const Item* item = items.data(); item != end; item = item->next_sibling()) {
        const Cond here = item->token->when & when;
        if (item->token->is(",")) {
            list.has_gap |= here & at_start;
            at_start |= here;
            had_comma |= here;
        } else if (here.meets(at_start)) {
            add_element(item, end, here & at_start, list.elements);
            at_start -= here;
        }
    }
    list.ends_in_comma = at_start & had_comma;
    return list;
}

Fact<std::size_t> length_of(const std::vector<Cond>& entries, Cond when) {
    Fact<std::size_t> length(when, 0);
    for (const Cond entry : entries) length.update(entry, [](std::size_t n) { return n + 1; });
    return length;
}

Pairings pair_up(const std::vector<Cond>& left, const std::vector<Cond>& right, Cond when) {
    Pairings result;
    if (pair_in_step(left, right, when, result)) return result;

    Fact<std::size_t> left_length;
    Fact<std::size_t> right_length;
    const auto left_positions = positions(left, when, left_length);
    const auto right_positions = positions(right, when, right_length);
    result = {{}, equal(left_length, right_length)};
    for (std::size_t i = 0; i < left.size(); ++i) {
        for (std::size_t j = 0; j < right.size(); ++j) {
            const Cond both = equal(left_positions[i], right_positions[j]) & result.same_length;
            if (both.possible()) result.pairs.push_back({i, j, both});
        }
    }
    return result;
}

std::vector<Cond> presence(const List& list) {
    std::vector<Cond> result;
    result.reserve(list.elements.size());
    for (const Element& element : list.elements) result.push_back(element.when);
    return result;
}

std::vector<Cond> presence(const std::vector<Variable*>& variables) {
    std::vector<Cond> result;
    result.reserve(variables.size());
    for (const Variable* variable : variables) result.push_back(variable->when);
    return result;
}

}  // namespace shv::tool
