#include "front/preprocess/preprocess.hpp"

#include "oracle/sample.hpp"
#include "support/checks.hpp"

namespace shv::testing {
namespace {

using tool::concat;

/// The tokens of one variant between spaces, or "error: " and the first fault that it has.
std::string tokens(const std::string& source, std::uint64_t mask = 0,
                   const std::vector<std::string>& effects = {"A", "B"}) {
    const tool::Project project =
        tool::parse_project(project_of({{"a.frag", ""}}, effects).at("shadervariants.toml"), "p");
    tool::Sources sources;
    const tool::SourceFile file(source, sources.names());
    tool::EffectSpace space(project, sources.names(), 1000);
    tool::Inputs files{sources};
    const tool::StageText text = tool::preprocess(
        {pack::Stage::fragment, {&file, {"a.frag", "a.frag"}}, {file.lexed().lexemes}}, {space, files, {}, {}});
    for (const tool::Fault& fault : text.faults) {
        if (fault.when.holds(mask)) return "error: " + fault.diagnostic.message;
    }
    std::vector<std::string_view> words;
    for (const tool::Token& token : text.tokens) {
        if (token.when.holds(mask)) words.push_back(token.name->text);
    }
    return tool::join(words, " ");
}

TEST(Macros, FollowTheRulesOfC) {
    EXPECT_EQ(tokens("#define x x + y\n#define y x\nx y"), "x + x x + y");
    EXPECT_EQ(tokens("#define f(a) a * g\n#define g(a) f(a)\nf(2)(9)"), "2 * 9 * g");
    EXPECT_EQ(tokens("#define id(a) a\n#define call id\ncall(call)(1) id"), "id ( 1 ) id");
    EXPECT_EQ(tokens("#define open f(\n#define f(a) [a]\nopen 1)"), "[ 1 ]");
    EXPECT_EQ(tokens("#define cat(a, b, c) a ## b ## c\ncat(1,,3) cat(,,) cat(,x,) cat(+,=,) cat(a b,c d,e)"),
              "13 x += a bc de");
    EXPECT_EQ(tokens("#define s(a) #a\n#define xs(a) s(a)\n#define N 4\ns( N  +1) xs(N)"), "\"N +1\" \"4\"");
    EXPECT_EQ(tokens("#define v(a, ...) f(a __VA_OPT__(,) __VA_ARGS__)\nv(1) v(1, 2, (3, 4))"),
              "f ( 1 ) f ( 1 , 2 , ( 3 , 4 ) )");
    EXPECT_EQ(tokens("#define f (a)\n#define g/**/(a)\nf g"), "( a ) ( a )");
    EXPECT_EQ(tokens("#define f(a) a\nf\n#define b\n(1)"), "f ( 1 )");
    EXPECT_EQ(tokens("#version 330\n__LINE__\n#line 40\n__LINE__ __VERSION__ 0xE+1"), "#version 330 2 40 330 0xE + 1");
    EXPECT_EQ(tokens("#define N 1 \\  \n + 2\rN\r"), "1 + 2");
}

TEST(Macros, ForkByVariant) {
    const std::string source =
        "#ifdef A\n#define F(x) <x>\n#elif defined B\n#define F G\n#endif\n#define G(x, y) y x\nF(1\n#ifndef "
        "A\n,\n#endif\n2)";
    EXPECT_EQ(tokens(source, 0), "F ( 1 , 2 )");
    EXPECT_EQ(tokens(source, 1), "< 1 2 >");
    EXPECT_EQ(tokens(source, 2), "2 1");
}

TEST(Conditionals, EvaluateAsC) {
    for (const char* truth :
         {"1 + 2 * 3 == 7", "-1 < 0", "(0 ? 1 / 0 : 2) == 2", "1 || 1 / 0", "010 == 8 && 0x10 == 16u", "~0 == -1",
          "1 << 40 > 1", "!defined(X) && X == 0", "7 / 2 == 3 && 7 % 4 == 3", "HAS_ONE", "(5 ^ 1 | 2 & 3) == 6"}) {
        EXPECT_EQ(tokens(concat("#define ONE\n#define HAS_ONE defined(ONE)\n#if ", truth, "\nyes\n#elif 1 +\n#endif")),
                  "yes")
            << truth;
    }
}

TEST(Directives, MistakesAreNamed) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"#if 1 / A\n#endif", "division by zero"},
        {"#if 1.5\n#endif", "expected an expression of integers"},
        {"#ifdef A B\n#endif", "expected one macro name"},
        {"#if 0\n", "has no #endif"},
        {"#endif", "#endif without #if"},
        {"#if 0\n#else\n#else\n#endif", "#else after #else"},
        {"#defin X", "did you mean 'define'?"},
        {"#define f(a, a)", "listed twice"},
        {"#define f(a) a\nf(1, 2)", "takes 1 argument, not 2"},
        {"#define f(a) a\nf(1", "has no closing ')'"},
        {"#define f(a) a\nf(\n#undef f\n)", "cannot be inside the arguments"},
        {"#define c(a, b) a##b\nc(+, /)", "not one token"},
        {"#define GL_mine", "reserved"},
        {"#version 300", "not a GLSL version"},
        {"int a;\n#version 330", "must come before all code"},
        {"#ifdef GL_ES\n#version 100\n#endif", "cannot depend on a macro that the driver defines"},
        {"a\xC2\xA0= 1", "only printable ASCII"},
        {"/* open", "no closing */"},
    };
    for (const auto& [source, message] : cases) EXPECT_THAT(tokens(source), HasSubstr(message)) << source;
}

// With the effects written out as #define nothing is conditional, so this holds the forking against plain expansion.
TEST(Macros, ForkedExpansionEqualsThatOfEachVariant) {
    const std::vector<std::string> effects{"A", "B", "C"};
    const std::vector<std::string> words{"F",   "G", "H", "F(x)", "G(H, y)", "(", ")",
                                         "(H)", ",", "x", "y",    "1",       "A", "H(F)(2)"};
    int compared = 0;
    for (std::uint64_t seed = 0; seed < 1500; ++seed) {
        oracle::Random random(seed);
        const auto phrase = [&] {
            std::string text;
            for (std::size_t n = random.below(4); n > 0; --n) text += ' ' + random.one_of(words);
            return text;
        };
        std::string source;
        const auto add = [&](const std::string& line) {
            source += random.percent(50)
                          ? line
                          : concat("#if ", oracle::random_condition(random, effects), '\n', line, "#endif\n");
        };
        for (int i = 0; i < 5; ++i) {
            const char* name = random.one_of(std::array{"F", "G", "H"});
            const char* parameters = random.one_of(std::array{"", "(x)", "(x, y)", "(x) x ## y", "(x) #x"});
            add(concat("#undef ", name, "\n#define ", name, parameters, phrase(), '\n'));
        }
        for (int i = 0; i < 4; ++i) add(phrase() + " z\n");
        for (std::uint64_t mask = 0; mask < 8; ++mask) {
            std::string defines;
            for (std::size_t bit = 0; bit < 3; ++bit)
                defines += (mask >> bit & 1) != 0 ? concat("#define ", effects[bit], " 1\n") : "";
            const std::string expected = tokens(defines + source, 0, {});
            const std::string forked = tokens(source, mask, effects);
            ASSERT_EQ(forked.starts_with("error") ? "error" : forked,
                      expected.starts_with("error") ? "error" : expected)
                << source << mask;
            compared += expected.starts_with("error") ? 0 : 1;
        }
    }
    EXPECT_GT(compared, 4000);
}

TEST(Includes, FindTheirFiles) {
    Files files = project_of(
        {{"main.frag",
          "#define NAME \"near.glsl\"\n#include NAME\n#include <near.glsl>\n#ifdef A\n#include \"once.glsl\"\n#endif\n"
          "#pragma include <once.glsl>\nvoid main() {}"},
         {"near.glsl", "int beside;"},
         {"lib/near.glsl", "int in_lib;"},
         {"lib/once.glsl", "#pragma once\nint once;"}},
        {"A"}, "include_dirs = ['lib']");
    const Built built = build(files);
    EXPECT_EQ(text_of(built, 0), "int beside;\nint in_lib;\nint once;\nvoid main() {}\n");
    EXPECT_EQ(text_of(built, 1), text_of(built, 0));
}

TEST(DriverMacros, StayInTheText) {
    const Built built = build_fragment(
        "#version 100\n#ifdef GL_FRAGMENT_PRECISION_HIGH\n#define P highp\n#else\n#define P mediump\n#endif\nvoid "
        "main() { P float x; }",
        {});
    const std::string text = text_of(built, 0);
    EXPECT_THAT(text, HasSubstr("#if defined(GL_FRAGMENT_PRECISION_HIGH)\n highp\n#endif\n"));
    EXPECT_THAT(text, HasSubstr("#if !defined(GL_FRAGMENT_PRECISION_HIGH)\n mediump\n#endif\n"));
}

TEST(DriverMacros, AFaultOnSomeDriversIsAWarning) {
    const Built some =
        build_fragment("#version 330\nvoid main() {\n#if defined(GL_EXT_x) && A\nfromExtension();\n#endif\n}", {"A"});
    ASSERT_EQ(some.diagnostics.size(), 1U);
    EXPECT_EQ(some.diagnostics[0].severity, tool::Severity::warning);
    EXPECT_THAT(some.diagnostics[0].message, HasSubstr("not validated for drivers where defined(GL_EXT_x)"));
    EXPECT_EQ(some.diagnostics[0].reach.when, "A");

    const Built all =
        build_fragment("#version 330\nvoid main() {\n#ifdef GL_EXT_x\none;\n#elif A\nother;\n#endif\n}", {"A"});
    EXPECT_THAT(errors_of(all), ::testing::UnorderedElementsAre("main.frag:4: 'one' is not declared when A",
                                                                "main.frag:6: 'other' is not declared when A"));
}

TEST(DriverMacros, AnUnrelatedErrorLeavesAWarningAWarning) {
    const Built built =
        build_fragment("#version 330\nvoid main() {\n#ifdef GL_EXT_x\none;\n#endif\n#if A\nother;\n#endif\n}", {"A"});
    EXPECT_THAT(errors_of(built), ElementsAre("main.frag:7: 'other' is not declared when A"));
    EXPECT_EQ(built.diagnostics.size(), 2U);
}

TEST(DriverMacros, AShaderWithoutAVersionIsCheckedForEsIfItAsks) {
    EXPECT_THAT(build_fragment("#ifdef GL_ES\nprecision mediump float;\n#endif\nvoid main() { float x = 1.0; }", {})
                    .diagnostics,
                IsEmpty());
    EXPECT_THAT(build_fragment("#ifdef GL_ES\n#endif\nvoid main() { float x = 1.0; }", {}).report(),
                HasSubstr("drivers where defined(GL_ES)"));
}

}  // namespace
}  // namespace shv::testing
