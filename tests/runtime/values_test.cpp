// Held values, and the ways in which a value could land in the wrong place.
#include "portable.hpp"
#include "runtime/own_pack.hpp"

extern "C" const char* misuse_from_c(void* (*loader)(const char*));

namespace shv::testing {
namespace {

using namespace fixture;
using namespace fixture::uniforms;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

using Held = RuntimeTest;

TEST_F(Held, TwoVariantsThatTakeTurnsNeedTwoUploads) {
    Library library = create();
    const Values values = library.hold(main_);
    for (int draw = 0; draw < 1000; ++draw) {
        values.set(u_base, std::array{draw % 2 == 0 ? 1.F : 2.F, 0.F, 0.F, 0.F});
        const Variant variant = library.use(main_, draw % 2 == 0 ? 0 : TINT);
        ASSERT_THAT(in_gl(variant.gl_name(), "u_base"), ElementsAre(1 + draw % 2));
    }
    EXPECT_EQ(calls().uploads, 2);
}

TEST_F(Held, AValueThatWaitsStillGoesAtOnceWhenItIsSetOnTheVariant) {
    Library library = create();
    const Variant variant = library.use(main_, TINT);
    variant.set(u_tint, 1.F);
    library.hold(main_).set(u_tint, 2.F);
    EXPECT_THAT(in_gl(variant.gl_name(), "u_tint"), ElementsAre(1));
    variant.set(u_tint, 2.F);
    EXPECT_THAT(in_gl(variant.gl_name(), "u_tint"), ElementsAre(2));
}

using Handles = RuntimeTest;

TEST_F(Handles, OfAnotherPackAreRefused) {
    Library library = create();
    const Variant variant = library.use(main_, TINT);
    variant.set(u_tint, 1.F);
    calls() = {};
    for (std::uint32_t index = 0; index < 64; ++index) {
        const AnyUniform foreign{index, 0, portable::interface_id};
        EXPECT_FALSE(variant.set(foreign, 5.F) || library.hold(main_).set(foreign, 5.F) || variant.has(foreign));
        EXPECT_EQ(variant.unit(foreign), -1);
    }
    variant.set(portable::uniforms::sample, 5.F);
    library.hold(portable::programs::paint).set(u_tint, 5.F);
    library.use(main_, TINT);
    EXPECT_EQ(calls().uploads, 0);
    EXPECT_THAT(reports_, ElementsAre(HasSubstr("of another pack"), HasSubstr("no such program")));
}

TEST_F(Handles, ThatAReloadAddedBelongToTheirLibrary) {
    const std::string main = "void main() { gl_FragColor = vec4(x); }";
    const OwnPack before("const float x = 1.0;" + main);
    Library one = create({}, before);
    Library other = create({}, before);
    ASSERT_TRUE(one.reload(OwnPack("uniform float x;" + main)));
    ASSERT_TRUE(other.reload(OwnPack("uniform float y;\n#define x y\n" + main)));
    EXPECT_TRUE(one.use(one.program("p"), 0).set(one.uniform("x"), 1.F));
    EXPECT_FALSE(other.use(other.program("p"), 0).set(one.uniform("x"), 1.F));
}

TEST_F(Handles, PastTheEndOfAnArrayAreReported) {
    const auto reports_of = [&](const auto& set) {
        reports_.clear();
        Library library = create();
        const Variant variant = library.use(main_, TINT | LAMPS | LEVEL(3));
        set(variant);
        return std::pair(reports_, in_gl(variant.gl_name(), "u_steps[2]")[0]);
    };
    using ::testing::Pair;
    const auto past_the_end = ElementsAre(HasSubstr("goes past the 3 elements of uniform 'u_steps'"));
    EXPECT_THAT(reports_of([](auto v) { v.set(u_steps[2], 1.F); }), Pair(IsEmpty(), 1));
    EXPECT_THAT(reports_of([](auto v) { v.set(u_steps[3], 1.F); }), Pair(past_the_end, 0));
    EXPECT_THAT(reports_of([](auto v) { v.set(u_steps.from(3)[~0U], 1.F); }), Pair(past_the_end, 0));
    EXPECT_THAT(reports_of([](auto v) { v.set(u_steps.from(2), std::array{1.F, 2.F}); }), Pair(past_the_end, 1));
    EXPECT_THAT(reports_of([](auto v) { EXPECT_FALSE(v.set("u_steps[9]", 1.F)); }), Pair(past_the_end, 0));
    EXPECT_THAT(reports_of([](auto v) { v.set("u_tint[1]", 1.F); }).first, ElementsAre(HasSubstr("goes past")));
    EXPECT_THAT(reports_of([](auto v) { v.set(u_lamps[2].on, true); }).first, ElementsAre(HasSubstr("past the end")));
}

TEST_F(Handles, ThatAreZeroAreErrorsInC) { EXPECT_STREQ(misuse_from_c(counting_loader), nullptr); }

using Samplers = RuntimeTest;

TEST_F(Samplers, KeepTheirUnitsUntilTheyAreSetThemselves) {
    Library library = create({}, OwnPack(R"(uniform sampler2D albedo, shadow[3];
void main() { vec2 at; gl_FragColor = texture2D(albedo, at) + texture2D(shadow[0], at) + texture2D(shadow[1], at) + texture2D(shadow[2], at); })"));
    const Variant variant = library.use(library.program("p"), 0);
    const auto units = [&] {
        std::vector<int> all;
        for (const char* name : {"albedo", "shadow[0]", "shadow[1]", "shadow[2]"}) {
            all.push_back(variant.unit(name));
            EXPECT_THAT(in_gl(variant.gl_name(), name), ElementsAre(all.back())) << name;
        }
        return all;
    };
    EXPECT_THAT(units(), ElementsAre(0, 1, 2, 3));
    variant.set("shadow[2]", 7);
    variant.set("albedo", 5);
    EXPECT_THAT(units(), ElementsAre(5, 1, 2, 7));
    EXPECT_THAT(reports_, IsEmpty());
    variant.set("shadow", std::array{6, -1, 100000});
    EXPECT_THAT(units(), ElementsAre(5, 6, 2, 7));
    EXPECT_THAT(reports_, ElementsAre(HasSubstr("the unit that is set for uniform 'shadow'")));
    library.context_lost();
    open_context();
    const Variant again = library.use(library.program("p"), 0);
    EXPECT_EQ(again.unit("shadow[2]"), 7);
    EXPECT_THAT(in_gl(again.gl_name(), "shadow[2]"), ElementsAre(7));
}

/// A driver with locations of its own: `moved` gives the one that it claims for a name, in place of Mesa's.
struct OddDriver {
    static inline std::function<int(std::string_view name, int location)> moved;
    static inline std::map<int, int> mesas;

    static int real(int location) { return mesas.contains(location) ? mesas[location] : -1; }

    static void* load(const char* name) {
        const auto locate = [](GLuint program, const char* uniform) {
            const int location = glGetUniformLocation(program, uniform);
            if (location >= 0) mesas[moved(uniform, location)] = location;
            return location < 0 ? location : moved(uniform, location);
        };
        const auto floats = [](GLint at, GLsizei count, const GLfloat* values) {
            glUniform1fv(real(at), count, values);
        };
        const auto ints = [](GLint at, GLsizei count, const GLint* values) { glUniform1iv(real(at), count, values); };
        const std::string_view wanted = name;
        return wanted == "glGetUniformLocation" ? reinterpret_cast<void*>(+locate)
               : wanted == "glUniform1fv"       ? reinterpret_cast<void*>(+floats)
               : wanted == "glUniform1iv"       ? reinterpret_cast<void*>(+ints)
                                                : headless::load_gl_function(name);
    }
};

using Locations = RuntimeTest;

// ANGLE moves the samplers of a struct to its end.
TEST_F(Locations, InAStructWithASamplerAreAskedFor) {
    OddDriver::mesas.clear();
    OddDriver::moved = [](std::string_view name, int location) {
        return name.ends_with("map") ? location + 2 : location - 1;
    };
    auto library = Library::create(OwnPack(R"(uniform sampler2D first;
struct Material { sampler2D map; float gain; float bias; };
uniform Material materials[2];
void main() { gl_FragColor = texture2D(materials[1].map, vec2(0)) * materials[1].gain + materials[1].bias; })"),
                                   OddDriver::load);
    const Program program = library->program("p");
    library->hold(program).set("materials[1].gain", 2.F);
    library->hold(program).set("materials[1].bias", 3.F);
    const Variant variant = library->use(program, 0);
    EXPECT_THAT(in_gl(variant.gl_name(), "materials[1].gain"), ElementsAre(2));
    EXPECT_THAT(in_gl(variant.gl_name(), "materials[1].bias"), ElementsAre(3));
    EXPECT_THAT(in_gl(variant.gl_name(), "materials[1].map"), ElementsAre(2));
}

TEST_F(Locations, OfArrayElementsAreNotCountedFromTheFirst) {
    if (driver().api == headless::Api::es) GTEST_SKIP() << "ES has no initializers, so each upload starts an array";
    OddDriver::mesas = {{0, 0}};
    OddDriver::moved = [](std::string_view /*name*/, int location) { return 10 * location; };
    auto library = Library::create(OwnPack(R"(#version 120
uniform float ramp[4] = float[4](1.0, 2.0, 3.0, 4.0);
void main() { gl_FragColor = vec4(ramp[0], ramp[1], ramp[2], ramp[3]); })",
                                           "targets = [\"120\", \"330 core\"]"),
                                   OddDriver::load);
    library->hold(library->program("p")).set("ramp[2]", std::array{8.F, 9.F});
    const GLuint name = library->use(library->program("p"), 0).gl_name();
    std::vector<float> ramp;
    for (const char* element : {"ramp[0]", "ramp[1]", "ramp[2]", "ramp[3]"}) ramp.push_back(in_gl(name, element)[0]);
    EXPECT_THAT(ramp, ElementsAre(1, 2, 8, 9));
}

using TwoLibraries = RuntimeTest;

TEST_F(TwoLibraries, WithExclusiveBindingDoNotSetEachOthersUniforms) {
    for (const bool is_other_exclusive : {true, false}) {
        Library world = create({.exclusive_binding = true});
        Library post = create({.exclusive_binding = is_other_exclusive});
        const Variant first = world.use(main_, TINT);
        const Variant second = post.use(main_, TINT);
        second.set(u_tint, 2.F);
        first.set(u_tint, 3.F);
        world.values(main_).set(u_base, std::array{4.F, 0.F, 0.F, 0.F});
        EXPECT_THAT(in_gl(second.gl_name(), "u_tint"), ElementsAre(2));
        EXPECT_THAT(in_gl(second.gl_name(), "u_base"), ElementsAre(0));
        EXPECT_THAT(in_gl(first.gl_name(), "u_tint"), ElementsAre(3));
        EXPECT_THAT(in_gl(first.gl_name(), "u_base"), ElementsAre(4));
    }
}

}  // namespace
}  // namespace shv::testing
