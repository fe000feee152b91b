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

}  // namespace
}  // namespace shv::testing
