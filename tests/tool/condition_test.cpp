#include <random>

#include "base/condition/queries.hpp"
#include "oracle/oracle.hpp"
#include "project/describe.hpp"
#include "support/checks.hpp"

namespace shv::tool {
namespace {

/// A function of six variables both ways: bit m of `table` is its value for mask m.
struct Function {
    Cond cond;
    std::uint64_t table;
};

Function random_function(Diagrams& diagrams, std::mt19937& random, int depth) {
    if (depth == 0) {
        const unsigned variable = random() % 6;
        std::uint64_t table = 0;
        for (unsigned mask = 0; mask < 64; ++mask) table |= std::uint64_t{mask >> variable & 1} << mask;
        return {diagrams.variable(variable), table};
    }
    const Function a = random_function(diagrams, random, depth - 1);
    const Function b = random_function(diagrams, random, depth - 1);
    switch (random() % 3) {
        case 0: return {a.cond & b.cond, a.table & b.table};
        case 1: return {a.cond | b.cond, a.table | b.table};
        default: return {!(a.cond - b.cond), ~(a.table & ~b.table)};
    }
}

TEST(Conditions, AgreeWithTruthTables) {
    const std::vector<std::string> effects{"A", "B", "C", "D", "E", "F"};
    const Project project = parse_project(
        testing::project_of({{"a.frag", ""}}, effects, "rules = ['!A || B']").at("shadervariants.toml"), "p");
    Names names;
    const EffectSpace space(project, names, 100);
    std::mt19937 random(1);
    std::map<std::uint64_t, Cond> by_table;
    for (int round = 0; round < 500; ++round) {
        const auto [cond, table] = random_function(space.legal().diagrams(), random, 1 + round % 4);
        EXPECT_EQ(by_table.try_emplace(table, cond).first->second, cond);
        EXPECT_EQ(count(cond, 6), std::popcount(table));
        const std::string text = describe_briefly(cond, space).text;
        for (unsigned mask = 0; mask < 64; ++mask) {
            const bool expected = (table >> mask & 1) != 0;
            ASSERT_EQ(cond.holds(mask), expected);
            ASSERT_TRUE(!space.legal().holds(mask) || oracle::holds(text, effects, mask) == expected) << text;
        }
    }
}

TEST(Conditions, CountAllSixtyFourBits) {
    Diagrams diagrams;
    Cond all = Cond::always();
    for (unsigned bit = 0; bit < 64; ++bit) all &= diagrams.variable(bit);
    EXPECT_EQ(count(all, 64), 1U);
    EXPECT_EQ(count(!all, 64), ~std::uint64_t{0});
}

TEST(Facts, CostTheirDistinctValues) {
    Diagrams diagrams;
    Fact<int> sum(Cond::always(), 0);
    for (unsigned bit = 0; bit < 60; ++bit) sum.update(diagrams.variable(bit), [](int n) { return n + 1; });
    EXPECT_EQ(sum.size(), 61U);
    EXPECT_EQ(sum.at(0b1011), 3);
    EXPECT_EQ(count(sum.where([](int n) { return n == 2; }), 60), 60U * 59 / 2);
}

}  // namespace
}  // namespace shv::tool
