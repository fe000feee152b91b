#include "driver/workspace.hpp"

#include <gmock/gmock.h>

#include <atomic>

#include "back/emit/depfile.hpp"
#include "support/test_project.hpp"

namespace shv::testing {
namespace {

using ::testing::HasSubstr;

constexpr std::string_view shader = "#version 330\n#include \"lib/k.glsl\"\nvoid main() { k + N; }\n";
constexpr std::string_view project = R"(name = "g"
effects.SKIN = 0
defines.N = 1
[programs.a]
fragment = "a.frag"
prelude = "#if SKNI\n#endif"
[programs.b]
fragment = "b.frag"
defines.N = 2
)";

class InMemory : public ::testing::Test {
protected:
    InMemory() {
        put("shadervariants.toml", project);
        put("a.frag", shader);
        put("b.frag", shader);
        put("lib/k.glsl", "const int k = 1;\n#if SKIN\n#endif\n");
    }

    void put(const std::string& name, std::string_view text) { workspace.files().put(name, files[name] = text); }

    void edit(const std::string& name, std::string_view old, std::string_view replacement) {
        std::string text = files.at(name);
        ASSERT_THAT(text, HasSubstr(std::string(old)));
        tool::replace_all(text, old, replacement);
        put(name, text);
    }

    /// How many programs it takes to give all that a build from nothing gives. Each costs the same.
    std::size_t rebuild() {
        const Built again = build(workspace);
        const Built clean = build(files);
        EXPECT_EQ(again.report(), clean.report());
        EXPECT_EQ(again.pack, clean.pack);
        report = again.report();
        return again.compiles * clean.reader().all<pack::Program>().size() / clean.compiles;
    }

    tool::Workspace workspace{1, tool::Files::in_memory()};
    Files files;
    std::string report;
};

TEST_F(InMemory, OnlyProgramsWhoseFilesChangedAreBuiltAgain) {
    EXPECT_EQ(rebuild(), 2);
    EXPECT_EQ(workspace.changes(), 0);
    EXPECT_EQ(rebuild(), 0);
    edit("b.frag", "k + N", "k - N");
    EXPECT_NE(workspace.changes(), 0);
    EXPECT_EQ(rebuild(), 1);
    edit("lib/k.glsl", "k = 1", "k = 2");
    EXPECT_EQ(rebuild(), 2);
}

TEST_F(InMemory, OnlyProgramsWhoseSettingsChangedAreBuiltAgain) {
    rebuild();
    edit("shadervariants.toml", "N = 2", "N = 3");
    EXPECT_EQ(rebuild(), 1);
    edit("shadervariants.toml", "N = 1", "N = 4");  // b has its own
    EXPECT_EQ(rebuild(), 1);
    edit("shadervariants.toml", "[programs.b]", "[programs.aa]\nfragment = \"a.frag\"\n[programs.b]");
    EXPECT_EQ(rebuild(), 1);
    edit("shadervariants.toml", "[programs.aa]\nfragment = \"a.frag\"\n", "");
    EXPECT_EQ(rebuild(), 0);
    edit("shadervariants.toml", "SKIN = 0", "SKIN = 7");
    EXPECT_EQ(rebuild(), 2);
}

TEST_F(InMemory, KeptWarningsMoveWithTheirSettings) {
    rebuild();
    EXPECT_THAT(report, HasSubstr("<prelude at shadervariants.toml:6>:1:5: warning"));
    edit("shadervariants.toml", "effects", "# a comment\n\neffects");
    EXPECT_EQ(rebuild(), 0);
    EXPECT_THAT(report, HasSubstr("<prelude at shadervariants.toml:8>:1:5: warning"));
}

TEST_F(InMemory, ProgramsThatPassAreKeptThroughAFailedBuild) {
    edit("b.frag", "k + N", "unknown");
    EXPECT_THAT(build(workspace).report(), HasSubstr("b.frag:3:15: error: 'unknown' is not declared"));
    edit("b.frag", "unknown", "k + N");
    EXPECT_EQ(rebuild(), 1);
}

TEST_F(InMemory, ACancelledBuildKeepsWhatItFinished) {
    std::size_t finished = 0;
    tool::BuildOptions options;
    options.inspect = [&](const tool::BuiltProgram&) { ++finished; };
    EXPECT_THROW(workspace.build({.is_cancelled = [&] { return finished != 0; }}, options), tool::Cancelled);
    EXPECT_EQ(finished, 1);
    EXPECT_EQ(rebuild(), 1);
}

TEST_F(InMemory, ABuildIsCancelledBetweenTheCompilesOfAProgram) {
    std::atomic<bool> has_compiled = false;
    tool::BuildOptions options;
    options.progress = [&](std::size_t, std::size_t done) { has_compiled = has_compiled || done != 0; };
    EXPECT_THROW(workspace.build({.is_cancelled = [&] { return has_compiled.load(); }}, options), tool::Cancelled);
    EXPECT_EQ(rebuild(), 2);
}

TEST_F(InMemory, TheDiskIsNotRead) {
    const TemporaryFolder folder;
    folder.write("k.glsl", "const int k = 1;");
    edit("a.frag", "lib/", folder.path().string() + '/');
    EXPECT_THAT(build(workspace).report(), HasSubstr("cannot find"));
}

TEST(Buffers, StandInForTheFileByAnyOfItsPaths) {
    const TemporaryFolder folder;
    folder.write("shadervariants.toml", project);
    folder.write("a.frag", shader);
    folder.write("b.frag", shader);
    folder.write("real/k.glsl", "const int k = 1;");
    std::filesystem::create_directory_symlink("real", folder.path() / "lib");
    tool::Workspace workspace(1);
    const auto fails = [&] { return has_errors(workspace.build({folder.path()}).diagnostics()); };
    EXPECT_FALSE(fails());
    workspace.files().put(folder.path() / "real/k.glsl", "unsaved");
    EXPECT_NE(workspace.changes(), 0);
    EXPECT_TRUE(fails());
    workspace.files().drop(folder.path() / "lib/k.glsl");
    EXPECT_FALSE(fails());
}

TEST(ADepfile, CannotBeSatisfiedIfAnInputWasEditedAfterItWasRead) {
    const TemporaryFolder folder;
    folder.write("a.frag", "old");
    tool::Snapshot inputs;
    inputs.text(folder.path() / "a.frag");
    const auto rule = [&] { return tool::Depfile(folder.path() / "d", "target", inputs).file().bytes; };
    EXPECT_THAT(rule(), ::testing::Not(HasSubstr("edited-during")));
    folder.write("a.frag", "new");
    EXPECT_THAT(rule(), HasSubstr("edited-during"));
}

}  // namespace
}  // namespace shv::testing
