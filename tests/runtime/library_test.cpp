#include <fstream>

#include "runtime/driver.hpp"
#include "support/test_project.hpp"

extern "C" const char* use_from_c(void* (*loader)(const char*), const char* program, int (*draw_red)());

namespace shv::testing {
namespace {

using namespace fixture;
using namespace fixture::uniforms;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
namespace fs = std::filesystem;

const std::array red{0.2F, 0.F, 0.F, 0.F};

/// The fixture's pack after a change to one of its files.
std::string edited_pack(const std::string& file, const std::string& from, const std::string& to) {
    Files files;
    for (const auto& entry : fs::directory_iterator(SHV_SOURCE_DIR "/tests/runtime/shaders"))
        files[entry.path().filename()] = tool::read_text(entry);
    files.at(file).replace(files[file].find(from), from.size(), to);
    const Built built = build(files);
    if (built.pack.empty()) throw std::runtime_error(built.report());
    return built.pack;
}

Bytes bytes_of(const std::string& pack) { return std::as_bytes(std::span(pack)); }

using Variants = RuntimeTest;

TEST_F(Variants, WithEqualTextShareAProgram) {
    Library library = create();
    const Variant tinted = library.use(main_, TINT);
    for (const Mask mask : {TWIN, TINT | TWIN, TINT | UNUSED | Mask{1} << 20}) {
        EXPECT_EQ(library.use(main_, mask).id(), tinted.id());
        EXPECT_EQ(library.use(main_, mask).gl_name(), tinted.gl_name());
    }
    EXPECT_EQ(calls().compiles, 2);
    const Variant found = library.find(main_, 0);
    EXPECT_TRUE(found);
    EXPECT_NE(found.id(), tinted.id());
    GLint bound = 0;
    glGetIntegerv(GL_CURRENT_PROGRAM, &bound);
    EXPECT_EQ(bound, tinted.gl_name());
}

TEST_F(Variants, ThatDoNotExistSayWhyAndAreSafeToUse) {
    Library library = create();
    const Variant broken = library.use(main_, LAMPS);
    EXPECT_FALSE(broken);
    EXPECT_EQ(broken.error(), "the mask breaks the rule \"!LAMPS || TINT\"");
    broken.set(u_base, red);
    EXPECT_EQ(broken.attribute("position"), -1);
    EXPECT_THAT(library.use(main_, LEVEL.bits()).error(), HasSubstr("no value with index 3"));
    const Variant foreign = library.use({main_.index, interface_id + 1}, 0);
    EXPECT_THAT(foreign.error(), HasSubstr("from the same build"));
    foreign.set(u_base, red);
    EXPECT_FALSE(foreign.has(u_base));
}

TEST_F(Variants, NeedAWholePackAndAContext) {
    EXPECT_THAT(Library::create(fixture::pack().first(fixture::pack().size() - 1), counting_loader).error(),
                HasSubstr("damaged"));
    EXPECT_THAT(Library::create(fixture::pack(), [](const char*) -> void* { return nullptr; }).error(),
                HasSubstr("does not find glGetString"));
    context_.reset();
    EXPECT_EQ(Library::create(fixture::pack(), counting_loader).error(), "no GL context is current");
    open_context();
}

TEST_F(Variants, ComeBackAfterALostContext) {
    Library library = create();
    const std::uint32_t id = use(library, main_, TINT).id();
    library.values(main_).set(u_base, red);
    library.context_lost();
    open_context();
    EXPECT_EQ(use(library, main_, TINT).id(), id);
    EXPECT_EQ(draw(), (Pixel{51, 0, 0, 255}));
}

TEST_F(Variants, CanBeAwaitedWithoutBlocking) {
    Library library = create();
    library.values(main_).set(u_base, red);
    Variant variant = library.try_use(main_, TINT);
    while (variant.pending()) variant = library.try_use(main_, TINT);
    ASSERT_TRUE(variant);
    EXPECT_EQ(calls().compiles, 2);
    use(library, main_, TINT);
    EXPECT_EQ(draw()[0], 51);
}

TEST_F(Variants, AreRecordedAndWarmedUp) {
    std::string recorded;
    {
        Library first_run = create();
        first_run.use(main_, TINT | LEVEL(3));
        first_run.use(main_, UNUSED);
        first_run.find(main_, LEVEL(1));
        recorded = first_run.recorded();
    }
    EXPECT_THAT(recorded, ::testing::MatchesRegex("[a-z0-9]+: 0\n[a-z0-9]+: TINT,LEVEL=3\n"));
    Library library = create();
    library.queue_warm_up("gone: 0\r\n" + recorded);
    EXPECT_THAT(reports_, ElementsAre(HasSubstr("line 1 of the recorded variants is skipped")));
    calls() = {};
    EXPECT_GE(library.warm_up(std::chrono::microseconds(0)), 1U);
    EXPECT_EQ(calls().compiles, 2);
    while (library.warm_up(std::chrono::milliseconds(2)) > 0) {
    }
    library.use(main_, TINT | LEVEL(3));
    library.use(main_, 0);
    EXPECT_EQ(calls().compiles, 4);
}

TEST_F(Variants, ComeFromTheCacheUnlessItsEntryIsBad) {
    const TemporaryFolder folder;
    const fs::path cache = folder.path() / "made on demand";
    const auto compiles_to_draw = [&](Bytes bytes = fixture::pack()) {
        Library library = create({.cache_folder = cache}, bytes);
        calls() = {};
        use(library, main_, TINT).set(u_base, red);
        EXPECT_EQ(draw(), (Pixel{51, 0, 0, 255}));
        return calls().compiles;
    };
    EXPECT_EQ(compiles_to_draw(), 2);
    if (driver().version == "OpenGL ES 2.0") {
        EXPECT_FALSE(fs::exists(cache));
        return;
    }
    EXPECT_EQ(compiles_to_draw(), 0);
    const fs::path entry = *fs::directory_iterator(cache);
    std::string bytes = tool::read_file(entry, 1 << 24);
    bytes[bytes.size() / 2] ^= 1;
    for (const std::string& damaged : {bytes, bytes.substr(0, 100), std::string()}) {
        std::ofstream(entry, std::ios::binary) << damaged;
        EXPECT_EQ(compiles_to_draw(), 2);
        EXPECT_EQ(compiles_to_draw(), 0);
    }
    EXPECT_EQ(compiles_to_draw(bytes_of(edited_pack("paint.frag", "u_base + extra", "extra + u_base"))), 2);
}

TEST_F(Variants, AreCompiledWhenTheDriverRefusesTheCachedBinary) {
    const TemporaryFolder folder;
    create({.cache_folder = folder.path()}).use(main_, 0);
    const auto refusing_loader = [](const char* name) {
        const auto spoil = [](GLuint program, GLenum format, const void* binary, GLsizei length) {
            glProgramBinary(program, format, binary, length / 2);
        };
        return std::string_view(name) == "glProgramBinary" ? reinterpret_cast<void*>(+spoil) : counting_loader(name);
    };
    auto library = Library::create(fixture::pack(), +refusing_loader, {.cache_folder = folder.path()});
    use(*library, main_, 0).set(u_base, red);
    EXPECT_EQ(draw()[0], 51);
    EXPECT_EQ(calls().compiles, 4);
}

using Reload = RuntimeTest;

TEST_F(Reload, KeepsValuesHandlesAndUnchangedPrograms) {
    Library library = create();
    use(library, main_, 0);
    const Variant before = use(library, main_, TINT);
    before.set(u_base, red);
    before.set(u_tint, 0.2F);
    // The new name sorts before the others, which moves every index in the pack.
    auto changed = library.reload(bytes_of(edited_pack(
        "paint.frag", "uniform float u_tint;", "uniform float a_new, u_tint;\n#define u_tint (2.0 * u_tint + a_new)")));
    ASSERT_TRUE(changed) << changed.error();
    EXPECT_GE(*changed, 1U);
    EXPECT_THAT(before.error(), HasSubstr("before a reload"));
    const Variant after = use(library, main_, TINT);
    EXPECT_EQ(draw(), (Pixel{51, 102, 0, 255}));
    after.set("a_new", 0.2F);
    after.set(u_tint, 0.4F);
    EXPECT_EQ(draw(), (Pixel{51, 255, 0, 255}));

    const std::uint32_t now = library.use(main_, 0).id();
    EXPECT_EQ(
        *library.reload(bytes_of(edited_pack("paint.frag", "uniform float u_tint;", "uniform float a_new, u_tint;"))),
        1U);
    EXPECT_EQ(library.use(main_, 0).id(), now);
}

TEST_F(Reload, OfABadPackChangesNothing) {
    Library library = create();
    const Variant variant = use(library, main_, 0);
    variant.set(u_base, red);
    EXPECT_THAT(library.reload(fixture::pack().first(200)).error(), HasSubstr("damaged"));
    EXPECT_THAT(library.reload(bytes_of(edited_pack("shadervariants.toml", "TWIN   = 2", "TWIN = 3"))).error(),
                HasSubstr("effect TWIN"));
    // The tool cannot know that this driver lacks the extension, so it is the driver that finds the fault.
    const std::string refused = edited_pack("paint.frag", "    colour = u_base + extra;",
                                            "#ifndef GL_NO_such_extension\n    colour = missing;\n#endif");
    EXPECT_THAT(library.reload(bytes_of(refused)).error(),
                ::testing::ContainsRegex("\npaint.frag:30: error: .missing"));
    EXPECT_EQ(draw()[0], 51);
    EXPECT_EQ(library.use(main_, 0).gl_name(), variant.gl_name());
}

struct FromC : RuntimeTest {
    static int red_channel() { return draw()[0]; }
};

TEST_F(FromC, TheWholeApiWorks) {
    Library library = create();
    use(library, main_, 0);
    const std::string name = library.recorded().substr(0, library.recorded().find(':'));
    EXPECT_STREQ(use_from_c(counting_loader, name.c_str(), red_channel), nullptr);
}

}  // namespace
}  // namespace shv::testing
