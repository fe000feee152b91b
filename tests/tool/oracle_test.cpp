#include "oracle/comparison.hpp"
#include "support/checks.hpp"

namespace shv::oracle {
namespace {

TEST(Oracle, AgreesOnGeneratedPrograms) {
    int faulty = 0;
    constexpr int programs = 400;
    for (std::uint64_t seed = 0; seed < programs; ++seed) {
        Random random(seed);
        const Comparison result = compare(generate(random), random);
        ASSERT_EQ(result.difference, "") << "seed " << seed;
        faulty += result.failing_masks > 0 ? 1 : 0;
    }
    EXPECT_GT(faulty, programs / 3);
    EXPECT_LT(faulty, programs * 9 / 10);
}

TEST(Oracle, AgreesOnMutantsOfTheExample) {
    int faulty = 0;
    for (std::uint64_t seed = 0; seed < 40; ++seed) {
        Random random(seed);
        Sample sample = sample_of_project(SHV_SOURCE_DIR "/shaders/shadervariants.toml", 5, random);
        mutate(sample, random);
        const Comparison result = compare(sample, random);
        ASSERT_EQ(result.difference, "") << "seed " << seed;
        faulty += result.failing_masks > 0 ? 1 : 0;
    }
    EXPECT_GT(faulty, 10);
}

using tool::CoverRule;

struct Tooth {
    CoverRule rule;
    const char* name;
    const char* feature;
};

// NOLINTNEXTLINE(*-macro-usage)
#define SHV_TOOTH(rule, feature) \
    Tooth { CoverRule::rule, #rule, #feature }
constexpr std::array teeth {
    SHV_TOOTH(names, names), SHV_TOOTH(redefinition, scopes), SHV_TOOTH(overloads, overloads),
        SHV_TOOTH(arguments, arguments), SHV_TOOTH(second_header, prototypes), SHV_TOOTH(recursion, recursion),
        SHV_TOOTH(missing_body, recursion), SHV_TOOTH(missing_main, no_main), SHV_TOOTH(return_type, sized_results),
        SHV_TOOTH(missing_return, returns), SHV_TOOTH(statement_context, scopes), SHV_TOOTH(switch_labels, switch),
        SHV_TOOTH(switch_order, switch), SHV_TOOTH(members, structs), SHV_TOOTH(empty_aggregate, empty_struct),
        SHV_TOOTH(constructors, struct_constructor), SHV_TOOTH(struct_traits, structs), SHV_TOOTH(constness, constness),
        SHV_TOOTH(constant_values, constants), SHV_TOOTH(array_length, arrays),
        SHV_TOOTH(implicit_sizes, builtin_sizes), SHV_TOOTH(use_before_redeclaration, redeclared_builtins),
        SHV_TOOTH(builtin_blocks, per_vertex), SHV_TOOTH(exclusive_outputs, legacy_outputs),
        SHV_TOOTH(locations, two_locations), SHV_TOOTH(member_offsets, offsets), SHV_TOOTH(atomic_offsets, atomics),
        SHV_TOOTH(captures, captures), SHV_TOOTH(default_precision, precision),
        SHV_TOOTH(layout_defaults, layout_defaults), SHV_TOOTH(stage_layout, geometry),
        SHV_TOOTH(barriers, tessellation), SHV_TOOTH(extensions, extensions), SHV_TOOTH(unknown_syntax, control),
        SHV_TOOTH(cross_stage, shared_uniforms),
};
#undef SHV_TOOTH
static_assert(teeth.size() + 2 == static_cast<std::size_t>(CoverRule::count));

/// `source` fails when A && B. The lines added to it draw the cover to the variants with only one of the two.
void expect_missed_without(CoverRule rule, std::string source) {
    source += "#if A && !B\nuniform bool only_a;\n#endif\n#if B && !A\nuniform bool only_b;\n#endif\nvoid main() {}";
    EXPECT_THAT(testing::errors_of(testing::build_fragment(source)),
                ::testing::ElementsAre(::testing::EndsWith("when A && B")));
    const tool::RuleOff off(rule);
    EXPECT_THAT(testing::errors_of(testing::build_fragment(source)), ::testing::IsEmpty());
}

// Generated programs always have one output with a location, and then a second without is a fault on its own.
TEST(WithoutTheEsOutputRule, TwoOutputsThatAreFineAloneAreMissed) {
    expect_missed_without(
        CoverRule::es_outputs,
        "#version 300 es\n#if A\nout lowp vec4 a;\n#endif\n#if B\nlayout(location = 1) out lowp vec4 b;\n#endif\n");
}

// glslang cannot read a file whose #version is conditional, so this rule is not shown by the oracle.
TEST(WithoutTheVersionRule, AFaultInOneVersionIsMissed) {
    expect_missed_without(
        CoverRule::version,
        "#if A\n#version 400\n#else\n#version 330\n#endif\n#if B\nvoid f() { float sample; }\n#endif\n");
}

class WithoutRule : public ::testing::TestWithParam<Tooth> {};

TEST_P(WithoutRule, TheOracleFindsADifference) {
    for (std::uint64_t seed = 0; seed < 600; ++seed) {
        Random random(seed);
        const Sample sample = generate(random, GetParam().feature);
        const testing::Built with = testing::build(files_of(sample));
        const auto is_missed = [&] {
            const tool::RuleOff off(GetParam().rule);
            return testing::errors_of(with) != testing::errors_of(testing::build(files_of(sample))) &&
                   compare(sample, random).difference.find(" was missed") != std::string::npos;
        };
        if (with.pack.empty() && is_missed()) {
            EXPECT_EQ(compare(sample, random).difference, "") << "seed " << seed;
            return;
        }
    }
    FAIL() << "no program needs this rule";
}

INSTANTIATE_TEST_SUITE_P(Cover, WithoutRule, ::testing::ValuesIn(teeth),
                         [](const auto& test) { return test.param.name; });

}  // namespace
}  // namespace shv::oracle
