#include "base/condition/normal_form.hpp"

#include <utility>

namespace shv::tool {
namespace {

struct Summer {
    SumOfProducts sum;
    std::size_t most;

    /// Adds cubes that extend `prefix`, and returns the function that they make up without it.
    /// Once the sum is cut short nobody reads that function, and it is costly to build.
    Cond add(Cond lower, Cond upper, const Cube& prefix) {
        if (lower == Cond::never()) return Cond::never();
        if (upper == Cond::always()) {
            sum.complete = sum.cubes.size() < most;
            if (sum.complete) sum.cubes.push_back(prefix);
            return Cond::always();
        }
        const Cond top = Diagrams::level(lower) > Diagrams::level(upper) ? lower : upper;
        const auto sides = [&](Cond cond) {
            return Diagrams::level(cond) == Diagrams::level(top) ? std::pair(cond.low(), cond.high())
                                                                 : std::pair(cond, cond);
        };
        const auto [lower_off, lower_on] = sides(lower);
        const auto [upper_off, upper_on] = sides(upper);
        Cube with = prefix;
        Cube without = prefix;
        with.on.set(top.variable());
        without.off.set(top.variable());

        const Cond only_on = add(lower_on - upper_off, upper_on, with);
        if (!sum.complete) return Cond::never();
        const Cond only_off = add(lower_off - upper_on, upper_off, without);
        if (!sum.complete) return Cond::never();
        const Cond either = add((lower_on - only_on) | (lower_off - only_off), upper_on & upper_off, prefix);
        if (!sum.complete) return Cond::never();
        const Cond variable = top.diagrams().variable(top.variable());
        return (variable & only_on) | (only_off - variable) | either;
    }
};

}  // namespace

SumOfProducts sum_of_products(Cond lower, Cond upper, std::size_t most) {
    Summer summer{{}, most};
    summer.add(lower, upper, {});
    return std::move(summer.sum);
}

}  // namespace shv::tool
