#pragma once

#include <cstddef>
#include <vector>

#include "base/condition/cond.hpp"

namespace shv::tool {

/// A conjunction of variables that are on and variables that are off.
struct Cube {
    Variant on;
    Variant off;
};

struct SumOfProducts {
    std::vector<Cube> cubes;
    bool complete = true;
};

/// An irredundant sum that holds throughout `lower` and only inside `upper` (Minato and Morreale's method).
/// It stops at `most` cubes, and then holds in only a part of `lower`.
SumOfProducts sum_of_products(Cond lower, Cond upper, std::size_t most);

}  // namespace shv::tool
