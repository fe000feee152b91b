#include "support/checks.hpp"

namespace shv::testing {
namespace {

Built build_project(const std::string& text, const std::string& shader = "void main() {}") {
    return build({{"shadervariants.toml", text}, {"a.frag", shader}});
}

const std::string program = "[programs.p]\nfragment = 'a.frag'\n";

TEST(Project, FaultsAreReportedAtTheirLine) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"name = 'g'\ninclude_dir = []\n",
         ":2: unknown key 'include_dir' in the project; did you mean 'include_dirs'?"},
        {"name = 'g'\n[effects]\nA = { bit = 0, defines = 'X' }\n",
         ":3: unknown key 'defines' in effect A; did you mean 'define'?"},
        {"name = 'g'\n[effects]\nZ = { bit = 0, values = [1, 2, 3] }\nA = 1\n",
         ":4: effects Z and A overlap: both use bit 1"},
        {"name = 'g'\n[effects]\nA = 64\n", ":3: an effect's bit must be a whole number from 0 to 63"},
        {"name = 'g'\n[effects]\nA = { bit = 63, values = [1, 2, 3] }\n",
         ":3: effect A needs 2 bits, which run past bit 63"},
        {"name = 'g'\n[effects]\nA = 0\nB = { bit = 1, define = 'A' }\n", ":4: 'A' is already defined by effect A"},
        {"name = 'g'\n[effects]\nA = 0\n[defines]\nA = 1\n", ":5: 'A' is already defined by effect A"},
        {"name = 'g'\nrules = [\n'A',\n'!A']\n[effects]\nA = 0\n",
         ":4: no combination of effects satisfies this rule together"},
        {"name = 'g'\nrules = ['SKNI']\n[effects]\nSKIN = 0\n",
         ":2: 'SKNI' in this rule is not an effect; did you mean 'SKIN'?"},
        {"name = 'g'\nrules = ['A &&']\n[effects]\nA = 0\n", ":2: this rule is not a C expression"},
        {"name = 'g'\n[effects]\nA = 0\nrules = ['A']\n", ":4: 'rules' must come before the first [table]"},
        {"name = 'g'\ninclude_dirs = [\"lib\\noise\"]\n", ":2: this path has a control character"},
        {"name = '../g'\n", ":1: the name is used for files"},
        {"name = 'g'\n[programs.q]\nfragment = 'missing.frag'\n", ":3: cannot find the file"},
        {"name = 'g'\n[programs.q]\npixel = 'a.frag'\n", ":3: unknown key 'pixel' in program q"},
        {"name = 'g'\n[programs.q]\ncompute = 'a.frag'\nfragment = 'a.frag'\n", ":2: program q has a compute stage"},
        {"name = 'g'\n[programs.q]\nsource = 'a.frag'\n", ":3: this file has no sections"},
        {"name = 'g'\n[\x01]\n", ":2: Error while parsing"},
        {"name = 'g'\n\xC3\x89 = 1\n", ":2: Error while parsing"},
    };
    for (const auto& [text, message] : cases) {
        EXPECT_THAT(errors_of(build_project(text + program)), ElementsAre(HasSubstr("shadervariants.toml" + message)))
            << text;
    }
}

TEST(Project, EffectsDefineTheirMacros) {
    const Built built = build_project(
        "name = 'g'\n[defines]\nHALF = 0.5\nWHOLE = 2.0\nOFF = false\n'TWICE(x)' = '(2.0 * x)'\n[effects]\n"
        "WET = { bit = 7, define = ['FOG', 'RAIN'] }\nN = { bit = 62, values = [false, 3, 'int(1.5)'] }\n" +
            program,
        "void main() { TWICE(HALF) + WHOLE;\n#if FOG && RAIN && !defined OFF\n1;\n#endif\n#ifdef N\nN;\n#endif\n}");
    EXPECT_EQ(text_of(built, 0), "void main() { (2.0 * 0.5) + 2.0;\n}\n");
    EXPECT_THAT(text_of(built, 1U << 7 | 1ULL << 62), HasSubstr("\n1;\n3;\n"));
    EXPECT_THAT(text_of(built, 2ULL << 62), HasSubstr("\nint(1.5);\n"));
    const pack::Reader reader = built.reader();
    EXPECT_EQ(reader.check_mask(reader.edition(0), 3ULL << 62), "effect N has no value with index 3");
}

TEST(Project, RulesAndConditionsSpeakOfValues) {
    const Built built = build_project(
        "name = 'g'\nrules = ['N < 4 || Q == high']\n[effects]\nN = { bit = 0, values = [false, 1, 2, 4] }\n"
        "Q = { bit = 2, values = ['low', 'high'] }\n" +
            program,
        "#define low 0\n#define high 1\nvoid main() {\n#if N > 1 && !Q\nwrong;\n#endif\n}");
    ASSERT_THAT(errors_of(built),
                ElementsAre("a.frag:5: 'wrong' is not declared when (N == 2 || N == 4) && Q == \"low\""));
    EXPECT_EQ(built.errors()[0].reach.variants, 1U);
    EXPECT_EQ(built.errors()[0].reach.total, 7U);
    EXPECT_EQ(built.errors()[0].reach.example, "N=2");
}

TEST(Project, WarnsOfUnreadAndMisspeltEffects) {
    const Built built =
        build_fragment("#ifdef SHADOW_MPA\n#endif\n#ifdef LIGHT1\n#endif\n#if LIGHT0\n#endif\nvoid main() {}",
                       {"SHADOW_MAP", "LIGHT0"});
    ASSERT_EQ(built.diagnostics.size(), 2U) << built.report();
    EXPECT_EQ(built.diagnostics[0].message, "'SHADOW_MPA' is never defined; did you mean 'SHADOW_MAP'?");
    EXPECT_EQ(built.diagnostics[1].message, "no program reads effect SHADOW_MAP");
    EXPECT_THAT(built.errors(), IsEmpty());
}

}  // namespace
}  // namespace shv::testing
