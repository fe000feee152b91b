// What a library keeps over a long run: the masks that were used, the game's effects, and no more memory than it needs.
#include <malloc.h>

#include "runtime/own_pack.hpp"

namespace shv::testing {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using tool::concat;

const std::string effects = "effects = { LIT = 0, SHADOW = 1, FOG = 2 }";

std::string shader(const std::string& first = "1.0") {
    return "void main() {\ngl_FragColor = vec4(" + first + R"();
#ifdef LIT
gl_FragColor.x = 0.0;
#ifdef SHADOW
gl_FragColor.y = 0.0;
#endif
#endif
#ifdef FOG
gl_FragColor.z = 0.0;
#endif
})";
}

using Recorded = RuntimeTest;

TEST_F(Recorded, KeepsEveryMaskThroughReloadsAndLostContexts) {
    Library library = create({}, OwnPack(shader(), effects));
    for (const Mask mask : {4, 6, 1}) library.use(library.program("p"), mask);
    library.use(library.program("q"), 1);
    const std::string played = "p: FOG\np: LIT\np: SHADOW,FOG\nq: LIT\n";
    EXPECT_EQ(library.recorded(), played);
    library.context_lost();
    open_context();
    ASSERT_TRUE(library.reload(OwnPack(shader("0.5"), effects)));
    EXPECT_EQ(library.recorded(), played);

    ASSERT_TRUE(library.reload(OwnPack(shader(), effects + "\nrules = [\"!SHADOW || LIT\"]", "p")));
    EXPECT_EQ(library.recorded(), "p: FOG\np: LIT\n");
    library.queue_warm_up(library.recorded());
    EXPECT_THAT(reports_, IsEmpty());
    ASSERT_TRUE(library.reload(OwnPack(shader(), effects)));
    EXPECT_EQ(library.recorded(), played);
}

TEST_F(Recorded, FollowsAnEffectThatReloadsAddAndMove) {
    Library library = create({}, OwnPack(shader(), "effects.LIT = 0"));
    ASSERT_TRUE(library.reload(OwnPack(shader(), "effects = { LIT = 0, FOG = 1 }")));
    library.use(library.program("p"), 3);
    ASSERT_TRUE(library.reload(OwnPack(shader(), effects)));
    EXPECT_EQ(library.recorded(), "p: LIT,FOG\n");
}

TEST_F(Recorded, KeepsTheBitsThatOnlyAnotherTargetReads) {
    Library library =
        create({}, OwnPack("void main() {\n#if defined(FOG) && __VERSION__ == 100\ndiscard;\n#endif\n}", effects));
    library.use(library.program("p"), 5);
    EXPECT_EQ(library.recorded(), "p: FOG\n");
}

TEST_F(Recorded, ReadsBackAValueWithCommas) {
    Library library =
        create({}, OwnPack("void main() { gl_FragColor = vec4(TINT, 1); }",
                           R"toml(effects.TINT = { bit = 0, values = ["vec3(1)", "vec3(1, 0, 0)"] })toml"));
    library.use(library.program("p"), 1);
    EXPECT_EQ(library.recorded(), "p: TINT=vec3(1, 0, 0)\n");
    library.queue_warm_up(library.recorded());
    std::vector<Mask> warmed;
    library.warm_up(std::chrono::seconds(9), [&](Program, Mask mask, const Variant&) { warmed.push_back(mask); });
    EXPECT_THAT(warmed, ElementsAre(1));
}

using Reload = RuntimeTest;

TEST_F(Reload, ComparesEffectsWithTheGamesOwnPack) {
    Library library = create({}, OwnPack(shader(), effects));
    const auto error = [&](const std::string& top, const std::string& programs = "p q") {
        return library.reload(OwnPack(shader(), top, programs)).error();
    };
    EXPECT_EQ(error("effects = { LIT = 0, SHADOW = 1, NEW = 5 }"), "");
    EXPECT_THAT(error("effects = { LIT = 0, SHADOW = 1, NEW = 2 }"), HasSubstr("effect FOG"));
    EXPECT_THAT(error("effects = { LIT = 0, SHADOW = 1, FOG = 3 }"), HasSubstr("effect FOG"));
    EXPECT_THAT(error("effects = { LIT = 0, SHADOW = 1, FOG = 3 }", "r"), HasSubstr("effect FOG"));
    EXPECT_THAT(error("effects = { LIT = { bit = 0, values = [2, 3] } }"), HasSubstr("effect LIT"));
    EXPECT_EQ(error("effects = { LIT = 0, SHADOW = 1, FOG = 2, NEW = 6 }"), "");
}

std::ptrdiff_t heap_in_use() {
    const struct mallinfo2 heap = mallinfo2();
    return static_cast<std::ptrdiff_t>(heap.uordblks + heap.hblkhd);
}

using Memory = RuntimeTest;

TEST_F(Memory, FollowsTheSizeOfThePack) {
    if (!driver().version.empty() || driver().api != headless::Api::core)
        GTEST_SKIP() << "no driver has a part in this";
    constexpr int program_count = 400;
    Files files{{"shadervariants.toml", "name = \"many\"\n"}};
    for (int program = 0; program < program_count; ++program) {
        std::string& text = files[concat("p", program)] = "void main() {}\n";
        for (int i = 0; i < 10; ++i) tool::append(text, "uniform float p", program, "_u", i, ";\n");
        tool::append(files["shadervariants.toml"], "programs.p", program, ".vertex = \"p", program, "\"\n");
    }
    const std::string bytes = build(files).pack;
    const std::ptrdiff_t before = heap_in_use();
    Library library = create({}, std::as_bytes(std::span(bytes)));
    for (int program = 0; program < program_count; ++program)
        EXPECT_TRUE(library.hold(library.program(concat("p", program))).set(concat("p", program, "_u0"), 1.F));
    EXPECT_LT(heap_in_use() - before, 10 * std::ssize(bytes));
}

/// Stands in for the compiler, whose own heap would hide the library's.
void* idle_loader(const char* name) {
    const std::string_view wanted = name;
    if (wanted == "glGetProgramiv") return reinterpret_cast<void*>(+[](GLuint, GLenum, GLint* value) { *value = 1; });
    if (wanted.starts_with("glCreate")) return reinterpret_cast<void*>(+[] { return 1U; });
    if (wanted.starts_with("glGetString") || wanted == "glGetIntegerv") return headless::load_gl_function(name);
    return reinterpret_cast<void*>(+[] {});
}

TEST_F(Memory, DoesNotGrowWithReloads) {
    const std::array packs{OwnPack(shader(), effects), OwnPack(shader("0.5"), effects)};
    auto library = Library::create(packs[0], idle_loader);
    const Variant first = library->use(library->program("p"), 0);
    const auto reload = [&](std::size_t times) {
        for (std::size_t i = 1; i <= times; ++i) {
            for (Mask mask = 0; mask < 8; ++mask) library->use(library->program("p"), mask);
            EXPECT_EQ(*library->reload(packs[i % 2]), 6U);
        }
        return heap_in_use();
    };
    const std::ptrdiff_t settled = reload(100);
    EXPECT_LT(reload(1000) - settled, 4000);
    EXPECT_THAT(first.error(), HasSubstr("before a reload"));
}

}  // namespace
}  // namespace shv::testing
