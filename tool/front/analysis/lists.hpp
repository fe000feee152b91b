// Lists whose entries are conditional: arguments, parameters, members. A list with k such entries has 2^k forms, so
// two lists are compared entry against entry, never form against form.
#pragma once

#include <vector>

#include "front/analysis/model.hpp"

namespace shv::tool {

/// One entry of a list between commas. The commas inside `items` are absent in `when`.
struct Element {
    Cond when;
    Expression items;
};

struct List {
    std::vector<Element> elements;
    Cond has_gap;  ///< nothing stands before some comma
    Cond ends_in_comma;
};

List cut_at_commas(Expression items, Cond when);

/// Two entries, and the variants in which they have the same position.
struct Pairing {
    std::size_t left;
    std::size_t right;
    Cond when;
};

struct Pairings {
    std::vector<Pairing> pairs;
    Cond same_length;
};

/// `left` and `right` say when each entry is there.
Pairings pair_up(const std::vector<Cond>& left, const std::vector<Cond>& right, Cond when);

Fact<std::size_t> length_of(const std::vector<Cond>& entries, Cond when);

std::vector<Cond> presence(const List& list);
std::vector<Cond> presence(const std::vector<Variable*>& variables);

}  // namespace shv::tool
