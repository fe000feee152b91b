#include <clocale>
#include <cmath>

#include "runtime/portable_test.hpp"
#include "support/test_project.hpp"

namespace shv::testing {
namespace {

using namespace portable;
using programs::paint;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

using Editions = PortableTest;

TEST_F(Editions, TheContextPicksTheTarget) {
    Library library = open();
    EXPECT_EQ(library.target(paint), driver().version == "OpenGL ES 2.0" ? "100"
                                     : driver().api == headless::Api::es ? "300 es"
                                                                         : "330 core");
    ASSERT_TRUE(library.use(paint, 0));
    EXPECT_EQ(draw(), (Pixel{51, 0, 0, 0}));
}

TEST_F(Editions, DynamicBitsFollowTheMaskWithinOneProgram) {
    Library library = open();
    const std::uint32_t id = library.find(paint, WARM).id();
    for (const Mask glow : {GLOW, Mask{0}, GLOW}) {
        EXPECT_EQ(library.use(paint, WARM | glow).id(), id);
        EXPECT_EQ(draw(), (Pixel{153, 0, glow != 0 ? 255 : 0, 0}));
    }
    library.use(paint, 0);
    EXPECT_EQ(draw()[2], 0);
    EXPECT_THAT(library.use(paint, GLOW).error(), HasSubstr("!GLOW || WARM"));
    ASSERT_TRUE(library.reload(portable::pack()));
    library.use(paint, WARM | GLOW);
    EXPECT_EQ(draw()[2], 255);
}

TEST_F(Editions, TheUberFormDrawsTheSamePixels) {
    Library library = open();
    for (const Mask mask : {Mask{0}, WARM | LEVEL("0.2"), WARM | GLOW | LEVEL("0.4"), LEVEL("0.4")}) {
        library.find(paint, mask);
        ASSERT_FALSE(library.use(paint, mask).is_uber());
        const Pixel specialised = draw();
        ASSERT_TRUE(library.use_uber(paint, mask).is_uber());
        EXPECT_EQ(draw(), specialised);
        EXPECT_EQ(specialised[1], 51 * static_cast<int>(LEVEL.position_in(mask)));
    }
}

TEST_F(Editions, TheUberFormStandsInWhileTheDriverCompiles) {
    Library library = open();
    last_ready() = library.use_uber(paint, 0).gl_name();
    for (const Variant variant : {library.use(paint, WARM), library.try_use(paint, WARM)})
        EXPECT_TRUE(variant && variant.is_uber());
    library.use(paint, WARM).set(uniforms::sample, 0.4F);
    EXPECT_EQ(draw()[0], 204);
    last_ready() = ~GLuint{0};
    EXPECT_FALSE(library.use(paint, WARM).is_uber());
    EXPECT_EQ(draw()[0], 204);
    EXPECT_EQ(library.recorded(), "paint: WARM\n");
}

TEST_F(Editions, UseWaitsIfTheUberFormIsNotReadyEither) {
    Library library = open();
    last_ready() = 0;
    EXPECT_TRUE(library.try_use(paint, WARM).pending());
    const Variant variant = library.use(paint, WARM);
    EXPECT_TRUE(variant && !variant.is_uber());
}

TEST_F(Editions, RunTimeDefinesResizeTheInterfaceAndKeyTheCache) {
    const TemporaryFolder cache;
    for (const int count : {2, 1, 3, 4, 3}) {
        Library library = open({.cache_folder = cache.path(), .defines = {{"COUNT", count}}});
        for (const Variant variant : {library.use_uber(paint, 0), library.use(paint, 0)}) {
            variant.set(uniforms::ramp.steps, std::array{0.2F, 0.4F, 0.6F, 0.8F});
            variant.set(uniforms::ramp.after, 0.2F);
            EXPECT_EQ(draw()[3], 51 * count + 51);
            if (!variant.block("Sized")) continue;
            EXPECT_EQ(variant.block("Sized")->size, 16 * count + 16);
            EXPECT_EQ(variant.offset("Sized", "last"), 16 * count);
        }
    }
    EXPECT_EQ(Library::create(portable::pack(), loader, {.defines = {{"COUNT", 5}}}).error(),
              "run-time define COUNT must be from 0 to 4, and is 5");
    open({.defines = {{"CUONT", 3}}});
    EXPECT_THAT(reports_, ElementsAre(HasSubstr("CUONT")));
}

TEST_F(Editions, RunTimeDefinesTakeAnyConstant) {
    const auto drawn = [&](std::vector<Define> defines) {
        Library library = open({.defines = std::move(defines)});
        const Variant variant = library.use(programs::tuned, 0);
        EXPECT_EQ(variant.error(), "");
        return draw();
    };
    EXPECT_EQ(drawn({}), (Pixel{102, 51, 51, 102}));
    EXPECT_EQ(drawn({{"BIAS", -0.6F}}), (Pixel{204, 51, 51, 102}));
    EXPECT_EQ(drawn({{"PIXEL", std::array{1.F, 1e-9F}}, {"SHIFT", -3}}), (Pixel{102, 255, 0, 204}));
    EXPECT_EQ(drawn({{"PIXEL", {0.4, -1.0}}, {"BIAS", 0.2}, {"SHIFT", std::size_t{0}}}), (Pixel{0, 102, 0, 51}));
}

TEST_F(Editions, RunTimeDefinesDoNotFollowTheLocale) {
    const TemporaryFolder folder;
    folder.write("comma", "LC_NUMERIC\ndecimal_point \",\"\nthousands_sep \"\"\ngrouping -1\nEND LC_NUMERIC\n");
    folder.write("ascii", "<code_set_name> ASCII\n<escape_char> /\nCHARMAP\n<U0000>..<U007F> /x00\nEND CHARMAP\n");
    const std::string command =
        "cd '" + folder.path().string() + "' && localedef -c -f ./ascii -i ./comma ./xx_XX 2> log";
    // NOLINTBEGIN(concurrency-mt-unsafe)
    EXPECT_NE(std::system(command.c_str()), -1);  // it complains of the categories that are left out
    setenv("LOCPATH", folder.path().c_str(), 1);
    ASSERT_NE(std::setlocale(LC_NUMERIC, "xx_XX"), nullptr);
    EXPECT_EQ(std::to_string(0.5), "0,500000");
    Library library = open({.defines = {{"BIAS", -0.6F}}});
    EXPECT_EQ(library.use(programs::tuned, 0).error(), "");
    std::setlocale(LC_NUMERIC, "C");
    unsetenv("LOCPATH");
    // NOLINTEND(concurrency-mt-unsafe)
    EXPECT_EQ(draw()[0], 204);
}

TEST_F(Editions, ARunTimeDefineOfAnotherTypeIsRefused) {
    const auto error = [](Define define) {
        return Library::create(portable::pack(), loader, {.defines = {define}}).error();
    };
    EXPECT_EQ(error({"BIAS", 1}), "run-time define BIAS must be of type float, like its default (-0.2)");
    EXPECT_THAT(error({"SHIFT", 0.5F}), HasSubstr("must be of type int"));
    EXPECT_THAT(error({"PIXEL", {1.F, 2.F, 3.F}}), HasSubstr("must be of type vec2"));
    EXPECT_THAT(error({"BIAS", std::nanf("")}), HasSubstr("must be finite"));
    EXPECT_THAT(error({"SHIFT", 1LL << 40}), HasSubstr("must be from"));
    EXPECT_THAT(error({"COUNT", -1}), HasSubstr("from 0 to 4, and is -1"));
}

}  // namespace
}  // namespace shv::testing
