#include "oracle/oracle.hpp"
#include "support/checks.hpp"

namespace shv::testing {
namespace {

constexpr int many = 40;
const std::string head = "#version 450\nuniform float t;\nout vec4 colour;\n";

/// Each of these has 2^40 distinct texts, and must take only a few compiles.
struct Explosion {
    std::string name;
    std::string globals;
    std::string body;
};

class Explosions : public ::testing::TestWithParam<Explosion> {};

TEST_P(Explosions, StayCheap) {
    const Built built =
        build_fragment(head + GetParam().globals + "void main() {\n" + GetParam().body + "}\n", numbered("E", many));
    EXPECT_THAT(errors_of(built), IsEmpty());
    EXPECT_LE(built.compiles, 150U);
    EXPECT_LT(built.pack.size(), 512U * 1024);
}

TEST_P(Explosions, StillGiveTheExactFailingSet) {
    const Built built = build_fragment(head + GetParam().globals + "void main() {\n" + GetParam().body +
                                           "#if E3 && !E20 && E39\nt = 1.0;\n#endif\n}\n",
                                       numbered("E", many));
    ASSERT_THAT(errors_of(built), ElementsAre(HasSubstr("when E3 && !E20 && E39")));
    EXPECT_EQ(built.errors()[0].reach.variants, 1ULL << 37);
}

std::string each(std::string_view on, std::string_view off = "") {
    return repeat(tool::concat("#ifdef E@\n", on, "\n#else\n", off, "\n#endif\n"), many);
}

INSTANTIATE_TEST_SUITE_P(
    Cover, Explosions,
    ::testing::Values(
        Explosion{"arguments", "float f(float a\n" + each(", vec2 p@") + ") { return a; }\n",
                  "colour.r = f(t\n" + each(", vec2(t)") + ");\n"},
        Explosion{"trailing_commas",
                  "float f(\n" + each("int p@,", "vec3 p@,") + "float a);\nfloat f(\n" + each("int p@,", "vec3 p@,") +
                      "float a) { return a; }\n",
                  "colour.r = f(\n" + each("@,", "vec3(t),") + "t);\n"},
        Explosion{"macros_on_one_line", each("#define M@ 0.5", "#define M@ 2.0"),
                  "colour.r = 0.0" + repeat(" + M@ * t", many) + ";\n"},
        Explosion{"macros_in_a_macro_call",
                  each("#define M@ (0.5)", "#define M@ (t)") + "#define ID(x) x\n#define TWICE(x) ID(x) * 2.0\n",
                  "colour.r = TWICE(0.0" + repeat(" + M@", many) + ");\n"},
        Explosion{"constructor_macros", each("#define M@ vec3(1.0)", "#define M@ vec3(t, 0.0, 1.0)"),
                  "colour.rgb = vec3(0.0)" + repeat(" + M@", many) + ";\n"},
        Explosion{"uniform_or_constant", each("uniform float k@;", "const float k@ = 1.0;"),
                  "colour.r = 0.0" + repeat(" + k@", many) + ";\n"},
        Explosion{"constant_sum",
                  each("const int n@ = 1;", "const int n@ = 0;") + "const int n = 1" + repeat(" + n@", many) +
                      ";\nuniform float a[n];\n",
                  "colour.r = a[n - 1];\n"},
        Explosion{"constant_bit_set",
                  each("const int n@ = 1 << (@ % 30);", "const int n@ = 0;") + "const int n = 0" +
                      repeat(" | n@", many) + ";\n",
                  "colour.r = float(n);\n"},
        Explosion{"preprocessor_sum",
                  "#if 0" + repeat(" + E@", many) + " > 20\nconst int n = 1;\n#else\nconst int n = 2;\n#endif\n",
                  "colour.r = float(n);\n"},
        Explosion{"members", "struct S { float a;\n" + each("float m@;") + "};\n",
                  "S s = S(t\n" + each(", 1.0") + ");\nS copy = s;\n" + each("colour.r += copy.m@;")},
        Explosion{"block_members",
                  "layout(std140) uniform B { vec4 a;\n" + each("vec4 m@;") + "layout(offset = 1024) vec4 z; };\n",
                  each("colour += m@;")},
        Explosion{"array_elements", "const float w[] = float[](0.0\n" + each(", 0.5") + ");\n",
                  "colour.r = w[w.length() - 1];\n"},
        Explosion{"declarators", "uniform float a\n" + each(", u@") + ";\n", each("colour.r += u@;")},
        Explosion{"unbalanced_braces", "", each("if (t > 0.@) {") + "colour.r = t;\n" + each("}")},
        Explosion{"switch_labels", "",
                  "switch (int(t)) {\n" + each("case @: colour.r = 1.0; break;") + "default: break; }\n"},
        Explosion{"call_chain", "float f(float x) { return x; }\n" + each("float g@(float x) { return f(x); }"),
                  each("colour.r += g@(t);")}),
    [](const auto& test) { return test.param.name; });

TEST(Cover, FindsOneBadArgumentAmongMany) {
    const Built built = build_fragment(head + "float f(float a\n" + each(", vec2 p@", ", float p@") +
                                           ", int z) { return a; }\nvoid main() { f(t\n" + each(", vec2(t)", ", t") +
                                           "#if E1 && E2\n, t\n#else\n, 1\n#endif\n); }",
                                       numbered("E", many));
    EXPECT_THAT(errors_of(built), ElementsAre(HasSubstr("no function 'f' takes these arguments when E1 && E2")));
    EXPECT_LE(built.compiles, 200U);
}

TEST(Cover, CopesWithThousandsOfUnrelatedConditions) {
    oracle::Random random(1);
    const std::vector<std::string> effects = numbered("E", 64);
    std::string source = head + "void main() {\n";
    for (int i = 0; i < 2000; ++i)
        source += tool::concat("#if ", oracle::random_condition(random, effects), "\ncolour.r += t;\n#endif\n");
    const Built built = build_fragment(source + "}", effects);
    EXPECT_THAT(errors_of(built), IsEmpty());
    EXPECT_LE(built.compiles, 60U);
}

TEST(Cover, TracesAnErrorAtASeparatorToTheInitializerBeforeIt) {
    const std::string source =
        head + "void main() {\nfloat a =\n#if !A\nt\n#endif\n, b = a;\n#if !A && B\nwrong;\n#endif\n}";
    for (const auto& effects : {std::vector<std::string>{"A", "B"}, {"B", "A"}}) {
        EXPECT_THAT(errors_of(build_fragment(source, effects)),
                    ::testing::Contains(::testing::EndsWith("unexpected COMMA when A")));
    }
}

TEST(Cover, RulesKeepTheDiagramSmall) {
    std::string rules = "rules = [";
    for (int i = 0; i < 30; ++i) rules += tool::concat("'!E", i, " || E", i + 30, "', ");
    const Built built = build(project_of({{"main.frag", repeat("#ifdef E@\nint v@;\n#endif\n", 60) + "void main() {}"}},
                                         numbered("E", 60), rules + "]"));
    EXPECT_LT(built.reader().all<pack::Node>().size(), 400U);
}

TEST(Cover, WidensWhereTheParserIsLost) {
    // A struct defined in a function's result is valid, and not in the parser's grammar.
    const std::string source =
        "#version 120\nstruct S { float a; } f() {\n#if A && !B\nwrong;\n#endif\nreturn S(1.0); }\nvoid main() { f(); "
        "}\n";
    EXPECT_THAT(errors_of(build_fragment(source)), ElementsAre("main.frag:4: 'wrong' is not declared when A && !B"));
    EXPECT_THAT(errors_of(build_fragment(
                    "#version 120\nstruct S { float a; } f() { return S(1.0); }\n" + each("int v@;") + "void main() {}",
                    numbered("E", many))),
                ElementsAre(HasSubstr("main.frag:2: the analysis does not understand this construct")));
}

TEST(Cover, NamesWhatIsPastTheBudget) {
    const std::string source =
        head + "void main() {\ncolour.r = t\n" + repeat("#ifdef E@\n* t\n#else\n+ t\n#endif\n", 8) + ";\n}";
    tool::BuildOptions options;
    options.max_compiles = 100;
    EXPECT_THAT(errors_of(build_fragment(source, numbered("E", 8), options)),
                ElementsAre(HasSubstr("main.frag:5: this has too many forms")));
    EXPECT_THAT(errors_of(build_fragment(source, numbered("E", 8))), IsEmpty());
}

TEST(Exhaustive, CompilesEachDistinctTextAndAgreesWithTheCover) {
    const std::string source =
        head + "void main() {\n" + repeat("#ifdef E@\nfloat v@;\n#endif\n", 5) + "#ifdef E0\nv1 = t;\n#endif\n}";
    tool::BuildOptions options;
    options.exhaustive = true;
    const Built all = build_fragment(source, numbered("E", 7), options);
    EXPECT_GE(all.compiles, 32U);
    EXPECT_LT(all.compiles, 40U);
    EXPECT_THAT(errors_of(all), ElementsAre("main.frag:21: 'v1' is not declared when E0 && !E1"));
    EXPECT_EQ(errors_of(all), errors_of(build_fragment(source, numbered("E", 7))));
}

TEST(Reports, ShowTheWayFromTheSourceToTheFault) {
    const Built built = build(project_of(
        {{"main.frag", "#version 330\n#include \"lib.glsl\"\nvoid main() {}"},
         {"lib.glsl",
          "#define SHADE(x) x * shadow\nfloat f() {\n#if A && !B\n    return SHADE(2.0);\n#endif\n    return 1.0;\n}"}},
        {"A", "B"}));
    EXPECT_EQ(built.report(), R"(lib.glsl:4:12: error: 'shadow' is not declared
  return SHADE(2.0);
         ^~~~~
lib.glsl:1:22: note: expanded from macro 'SHADE'
  #define SHADE(x) x * shadow
                       ^~~~~~
main.frag:2:1: note: included from here
note: in program main when A && !B (1 of 4 variants), for example --mask A
note: if the game never uses the variants of main that fail, add to its rules: "!A || B"
)");
}

TEST(Reports, ComeFromTheAnalysisWhereGlslangWouldCrash) {
    EXPECT_THAT(errors_of(build_fragment(
                    "#version 330\n#if A\nvoid b() {}\n#endif\nuniform b { float x; };\nvoid main() {}", {"A"})),
                ElementsAre("main.frag:5: 'b' is already a function when A"));
}

TEST(Reports, TellFunctionsFromOtherNames) {
    EXPECT_THAT(errors_of(build_fragment("#version 300 es\nuniform sin { int x; };\nvoid main() {}", {})),
                ElementsAre(HasSubstr("already a function")));
    EXPECT_THAT(errors_of(build_fragment("#version 300 es\nuniform average { int x; };\nvoid main() {}", {})),
                IsEmpty());
    const std::string array = "#version 330\nvoid b() {}\nfloat b[2];\nvoid main() {}";
    EXPECT_THAT(errors_of(build_fragment(array, {})), ::testing::SizeIs(1));
    EXPECT_FALSE(oracle::link_on_mesa({{"main.frag", array}}).compiled);
}

TEST(Reports, KeepToWhatTheVersionAllows) {
    EXPECT_THAT(errors_of(build_fragment("#version 130\nvoid main() { int image2D; }", {})),
                ElementsAre(HasSubstr("Reserved word")));
    EXPECT_THAT(errors_of(build_fragment("#version 120\nuniform gl_FogParameters fog;\nvoid main() {}", {})),
                IsEmpty());
}

TEST(Reports, GiveTypesTheirGlslNames) {
    EXPECT_THAT(errors_of(build_fragment("#version 330\nvoid main() { vec3 v = mat2(1.0); }", {})),
                ElementsAre(HasSubstr("from 'mat2' to 'vec3'")));
}

TEST(LargeStages, HaveTheirFaultsFoundAllTheSame) {
    const std::string functions =
        "#version 330\nfloat late(float x);\n" + repeat("float f@(float x) { return x; }\n", 500);
    const std::string calls = "void main() {\nfloat x;\n" + repeat("x = f@(x);\n", 500) + "#if A && !B\n";
    const auto errors = [&](const std::string& faulty, const std::string& after = "") {
        return errors_of(build_fragment(functions + calls + faulty + "\n#endif\n}\n" + after));
    };
    const auto just = [](const char* message) {
        return ElementsAre(::testing::AllOf(HasSubstr(message), ::testing::EndsWith("when A && !B")));
    };
    EXPECT_THAT(errors("x = f7(x);"), IsEmpty());
    EXPECT_THAT(errors("x = f7(vec2(x));"), just("no function 'f7'"));
    EXPECT_THAT(errors("float f7; x = f7(x);"), just("f7"));
    EXPECT_THAT(errors("x = unseen(x);", "float unseen(float x) { return x; }"), just("unseen"));
    EXPECT_THAT(errors("x = late(x);"), just("late"));
    EXPECT_THAT(errors("x = late(x);", "float late(float x) { main(); return x; }"), just("ecursion"));
    EXPECT_THAT(errors("gl_FragColor = gl_FragData[0];"), just("gl_Frag"));
}

TEST(LargeStages, MayHaveAConstantTablePastWhatSpirvHolds) {
    const std::string table = "const float t[] = float[](" + repeat("@.5, ", 70'000) + "0.0);\n";
    const Built built =
        build_fragment("#version 330\nuniform int i;\n" + table + "void main() { gl_FragDepth = t[i]; }", {});
    EXPECT_THAT(errors_of(built), IsEmpty());
    EXPECT_THAT(text_of(built, 0), HasSubstr("69999.5"));
}

TEST(Limits, StopTheBuildAtALine) {
    std::string doubling = "#define M0 x x\n";
    std::string chain = "#define C0 1\n";
    for (int i = 1; i < 300; ++i) {
        doubling += i < 40 ? tool::concat("#define M", i, " M", i - 1, " M", i - 1, '\n') : "";
        chain += tool::concat("#define C", i, " C", i - 1, '\n');
    }
    std::string structs;
    for (int i = 1; i < 40; ++i) structs += tool::concat("struct S", i, " { S", i - 1, " a, b; };");
    std::string apart = "#if 0";
    for (int i = 0; i < 30; ++i) apart += tool::concat(" || E", i, " && E", i + 30);
    const std::vector<std::pair<std::string, std::string>> cases{
        {doubling + "M39", ":41: includes and macros expand to too many tokens"},
        {chain + "C299", ":301: macros nest too deeply"},
        {"#define F(x) x\n" + repeat("F(", 300) + std::string(300, ')'), ":2: macro calls nest too deeply"},
        {repeat("#if 1\n", 300), ":257: conditionals nest too deeply"},
        {"#if " + std::string(300, '!') + "1\n#endif", ":1: the operators of this expression nest too deeply"},
        {"void main() {" + std::string(300, '(') + "}", ":1: brackets nest too deeply"},
        {"void main() " + std::string(2000, '{'), ":1: statements nest too deeply"},
        {"int a = 1" + repeat(" + 1", 5000) + ";", ":1: this expression has too many operators"},
        {"#include \"main.frag\"\n#include \"main.frag\"\n", ":1: includes nest too deeply"},
        {repeat("#ifdef E@\n#endif\n", 60) + apart + "\n#endif", ":121: the conditions need too many diagram nodes"},
        {"#version 430\nstruct S { float a, b; };\nuniform B { S s[200][200]; };\nvoid main() {}",
         ":3: the interface has too many entries"},
        {"uniform float a[100000];\nvoid main() {}", ":1: this needs too many locations"},
        {repeat("void f() {} ", 5000), ":1: this stage needs too many checks"},
        {"struct S0 { int a; };" + structs, ":1: this has too many members"},
        {repeat("\xC3\xA9 ", 500'000), ":1: includes and macros expand to too many tokens"},
        {std::string(17 << 20, ' '), ":0: cannot read this file: it has too many bytes"},
    };
    for (const auto& [source, message] : cases) {
        EXPECT_THAT(errors_of(build_fragment(source, numbered("E", 60))),
                    ::testing::Contains(::testing::AllOf(HasSubstr("main.frag" + message), HasSubstr("the limit is"))));
    }
}

}  // namespace
}  // namespace shv::testing
