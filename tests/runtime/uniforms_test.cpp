#include <glm/glm.hpp>

#include "runtime/driver.hpp"

struct Colour {
    float r, g, b, a;
};
template <>
struct shv::ValueTraits<Colour> : shv::Vector<float, 4> {};

namespace shv::testing {
namespace {

using namespace fixture;
using namespace fixture::uniforms;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

template <class Handle, class T>
constexpr bool compiles = requires(Variant variant, Handle handle, T value) {
    variant.set(handle, value);
};

static_assert(compiles<decltype(u_base), glm::vec4> && compiles<decltype(u_base), Colour> &&
              compiles<decltype(u_base), std::array<float, 4>>);
static_assert(!compiles<decltype(u_base), glm::vec3> && !compiles<decltype(u_base), glm::ivec4> &&
              !compiles<decltype(u_base), glm::mat2>);
static_assert(!compiles<decltype(u_tint), double> && !compiles<decltype(u_tint), int> &&
              !compiles<decltype(u_tint), std::vector<float>>);
static_assert(compiles<decltype(u_steps), std::vector<float>> && !compiles<decltype(u_steps), std::vector<int>>);
static_assert(compiles<decltype(t_mat2x3), glm::mat2x3> && !compiles<decltype(t_mat2x3), glm::mat3x2>);
static_assert(LEVEL(3) == Mask{2} << 40 && LEVEL(false) == 0 && LEVEL.at(9) == LEVEL(3));
static_assert(LEVEL.replace(TINT | LEVEL(3), LEVEL(1)) == (TINT | LEVEL(1)) && LEVEL.position_in(~Mask{0} >> 23) == 1);

const Colour red{0.2F, 0, 0, 0};

using Uniforms = RuntimeTest;

TEST_F(Uniforms, ArriveInEveryDialectWithQueriesOnlyWhereLocationsAreMissing) {
    for (const Dialect& dialect : driver().dialects) {
        Library library = create();
        calls() = {};
        const Variant variant = use(library, dialect.program, TINT | LAMPS | LEVEL(3));
        const int queries = dialect.has_locations ? 0 : 10 + (dialect.has_blocks ? 2 : 0);
        EXPECT_EQ(calls().queries, queries);

        variant.set(u_base, red);
        variant.set(u_tint, 0.4F);
        variant.set(u_lamps[1].power, glm::vec2(1, 0.6F));
        variant.set(u_lamps[1].on, true);
        variant.set(u_steps, std::array{0.1F, 0.1F});
        variant.set(u_steps[2], 0.4F);
        EXPECT_EQ(draw(variant.attribute(attributes::position)), (Pixel{204, 102, 153, 255}));
        if (dialect.has_blocks) {
            const float more = 0.2F;
            glBufferSubData(GL_UNIFORM_BUFFER, variant.offset(blocks::Extra, "extra"), sizeof more, &more);
            EXPECT_EQ(draw()[0], 255);
        }
        library.use(dialect.program, TINT | LAMPS | LEVEL(3));
        EXPECT_EQ(calls().queries, queries);
    }
    EXPECT_THAT(reports_, IsEmpty());
}

TEST_F(Uniforms, BelongToTheProgram) {
    Library library = create();
    library.values(main_).set(u_base, red);
    const Variant plain = use(library, main_, 0);
    calls() = {};
    plain.set(u_tint, 0.4F);
    plain.set(u_steps, std::array{0.2F, 0.2F, 0.2F});
    plain.set(t_start, 1.F);
    EXPECT_EQ(calls().uploads, 0);
    EXPECT_EQ(draw(), (Pixel{51, 0, 0, 255}));

    use(library, main_, TINT | LEVEL(1));
    EXPECT_EQ(draw(), (Pixel{102, 102, 0, 255}));
    plain.set(u_base, Colour{});  // through the handle of a variant that is no longer bound
    EXPECT_EQ(draw(), (Pixel{51, 102, 0, 255}));
    use(library, main_, LEVEL(3));
    EXPECT_EQ(draw(), (Pixel{153, 0, 0, 255}));
}

TEST_F(Uniforms, GoToGlOnlyWhenTheyChange) {
    Library library = create();
    use(library, main_, 0);
    use(library, main_, TINT).set(u_base, red);
    calls() = {};
    library.use(main_, TINT).set(u_base, red);
    library.use(main_, TINT).set("u_base", red);
    EXPECT_EQ(calls().uploads, 0);
    library.use(main_, 0, [](const Values& values) { values.set(u_base, Colour{0.4F, 0, 0, 0}); });
    EXPECT_EQ(calls().uploads, 1);
    EXPECT_EQ(draw()[0], 102);
    library.use(main_, TINT);
    library.use(main_, 0);
    library.use(main_, TINT);
    EXPECT_EQ(calls().uploads, 2);
}

TEST_F(Uniforms, NeverLandOnAProgramThatTheGameHasBound) {
    Library ours = create();
    Library theirs = create();
    const GLuint other = use(theirs, main_, 0).gl_name();
    const Variant variant = use(ours, main_, 0);
    glUseProgram(other);
    variant.set(u_base, red);
    EXPECT_EQ(draw()[0], 0);
    glUseProgram(variant.gl_name());
    EXPECT_EQ(draw()[0], 51);
}

TEST_F(Uniforms, WithExclusiveBindingStillReachAnotherProgram) {
    Library library = create({.exclusive_binding = true});
    const Variant first = use(library, main_, 0);
    use(library, driver().dialects.back().program, TINT).set(u_tint, 0.4F);
    first.set(u_base, red);
    EXPECT_EQ(draw()[1], 102);
    use(library, main_, 0);
    EXPECT_EQ(draw(), (Pixel{51, 0, 0, 255}));
}

TEST_F(Uniforms, ByNameReportMistakesOnce) {
    Library library = create();
    const Variant variant = use(library, main_, *library.mask("LEVEL=3"));
    EXPECT_EQ(library.program("types").index, programs::types.index);
    EXPECT_TRUE(variant.set("u_steps[1]", 0.2F));
    EXPECT_TRUE(variant.set("u_tint", 1.F));
    EXPECT_EQ(draw()[0], 51);
    EXPECT_TRUE(variant.has("u_steps[2]"));
    EXPECT_FALSE(variant.has("u_steps[3]") || variant.has(u_tint));
    EXPECT_THAT(reports_, IsEmpty());
    for (int twice = 0; twice < 2; ++twice) {
        EXPECT_FALSE(variant.set("u_tnit", 1.F));
        EXPECT_FALSE(variant.set("u_base", 1.F));
        EXPECT_FALSE(library.program("lit"));
    }
    EXPECT_THAT(reports_, ElementsAre(HasSubstr("u_tnit"), HasSubstr("does not fit the type of uniform 'u_base'"),
                                      HasSubstr("no program 'lit'")));
    EXPECT_THAT(library.mask("LEVEL=2").error(), HasSubstr("false, 1, 3"));
}

TEST_F(Uniforms, OfEveryTypeArriveAndInitializersHoldUntilSet) {
    Library library = create();
    const Variant variant = library.use(programs::types, 0);
    ASSERT_EQ(static_cast<bool>(variant), driver().has_glsl_400) << variant.error();
    if (!variant) return;
    variant.set(t_either, glm::vec2(0.2F));
    variant.set(t_either, glm::vec3(0.4F));
    variant.set(t_absent, 1.F);
    variant.set(t_ramp[2], 0.8F);
    EXPECT_EQ(draw(), (Pixel{51, 51, 51, 204}));
    library.use(programs::types, TINT);
    EXPECT_EQ(draw(), (Pixel{102, 51, 51, 204}));

    glm::mat4 moved(1);
    moved[3][0] = 7;
    variant.set(t_ivec3, glm::ivec3(1, -2, 3));
    variant.set(t_uint, 4000000000U);
    variant.set(t_bvec2, std::array{false, true});
    variant.set(t_dvec2, glm::dvec2(0, 0.1));
    variant.set(t_mat2x3, glm::mat2x3(1, 2, 3, 4, 5, 6));
    variant.set(t_mats.from(1), std::vector{moved, moved});
    variant.set(t_start, 0.F);
    EXPECT_EQ(draw(), (Pixel{255, 0, 51, 204}));
}

}  // namespace
}  // namespace shv::testing
