#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>

#include <set>

#include "glsl/builtin_functions.hpp"
#include "oracle/oracle.hpp"
#include "support/checks.hpp"

namespace shv::testing {
namespace {

using tool::concat;
using tool::LinkRule;

/// A program whose `@` lines are there only with effect A, which makes it fail.
struct Mismatch {
    LinkRule rule;
    std::string vertex;
    std::string fragment;
    std::string message;
    std::string geometry{};

    [[nodiscard]] Files files() const {
        const auto expand = [](std::string_view text) {
            std::string result;
            for (const std::string_view line : tool::split(text, '\n')) {
                const std::size_t bar = line.find('|');
                result += line.starts_with('@')
                              ? concat("#if A\n", line.substr(1, bar - 1), "\n#else\n",
                                       bar == std::string::npos ? "" : line.substr(bar + 1), "\n#endif\n")
                              : concat(line, '\n');
            }
            return result;
        };
        Files stages{{"main.vert", expand(vertex)}, {"main.frag", expand(fragment)}};
        if (!geometry.empty()) stages["main.geom"] = geometry;
        return project_of(stages, {"A"}, "[limits]\nsamplers = 2\n[attributes]\none = 3\nalias = 3");
    }
};

const std::vector<Mismatch> mismatches{
    {LinkRule::versions, "@#version 310 es|#version 300 es\nvoid main() {}", "#version 300 es\nvoid main() {}",
     "GLSL 300 es cannot be linked with GLSL 310 es"},
    {LinkRule::position, "void main() {\n@|gl_Position = vec4(1.0);\n}", "void main() {}", "never writes gl_Position"},
    {LinkRule::per_vertex,
     "#version 430\n@out gl_PerVertex { vec4 gl_Position; };\nvoid main() { gl_Position = vec4(1.0); }",
     "#version 430\nvoid main() {}", "the geometry stage must declare gl_PerVertex in the same way",
     "#version 430\nlayout(points) in;\nlayout(points, max_vertices = 1) out;\nvoid main() { gl_Position = "
     "gl_in[0].gl_Position; }"},
    {LinkRule::unproduced_input, "#version 330\n@|out vec4 v;\nvoid main() {}",
     "#version 330\nin vec4 v; out vec4 c;\nvoid main() { c = v; }",
     "'v' is read, but the vertex stage has no such output"},
    {LinkRule::unwritten_varying, "varying vec4 v;\nvoid main() { gl_Position = vec4(1.0);\n@|v = vec4(1.0);\n}",
     "varying vec4 v;\nvoid main() { gl_FragColor = v; }", "never writes it"},
    {LinkRule::varying_locations, "#version 430\nlayout(location = 1) out vec4 a;\nvoid main() {}",
     "#version 430\n@layout(location = 1) in vec3 b;\nvoid main() {}",
     "'b' is a vec3, but the output at its location is a vec4"},
    {LinkRule::interpolation, "#version 330\n@flat\nout vec4 v;\nvoid main() {}",
     "#version 330\nin vec4 v;\nvoid main() {}", "'v' is unqualified here but flat as an output"},
    {LinkRule::invariance, "#version 100\n@invariant\nvarying vec4 v;\nvoid main() {}",
     "#version 100\nvarying highp vec4 v;\nvoid main() {}", "must be invariant in both stages"},
    {LinkRule::invariance, "#version 100\n@|invariant gl_Position;\nvoid main() {}",
     "#version 100\ninvariant gl_FragCoord;\nvoid main() {}", "only if gl_Position is"},
    {LinkRule::uniform_names, "#version 330\nuniform B { vec4 a; };\nvoid main() {}",
     "#version 330\n@uniform vec4 a;\nvoid main() {}", "'a' is outside any block here but in block B"},
    {LinkRule::uniform_locations, "#version 430\nlayout(location = 1) uniform vec4 a[2];\nvoid main() {}",
     "#version 430\n@layout(location = 2) uniform vec4 b;\nvoid main() {}", "'b' overlaps 'a' at location 2"},
    {LinkRule::implicit_sizes, "#version 330\nuniform float a[];\nvoid main() { a[2]; }",
     "#version 330\nuniform float a[];\nvoid main() {\n@a[1];|a[2];\n}", "comes out as float[2] here but as float[3]"},
    {LinkRule::member_precision, "#version 300 es\nstruct S {\n@mediump\nfloat a; };\nuniform S s;\nvoid main() {}",
     "#version 300 es\nstruct S { highp float a; };\nuniform S s;\nvoid main() {}", "different precisions"},
    {LinkRule::sampler_units, "#version 430\nvoid main() {}",
     "#version 430\nlayout(binding = 1) uniform sampler2D a;\nlayout(binding = 1) uniform sampler3D b;\nvoid main() { "
     "textureSize(a, 0);\n@textureSize(b, 0);\n}",
     "shares texture unit 1"},
    {LinkRule::limits, "#version 330\nvoid main() {}",
     "#version 330\nuniform sampler2D a[2], b;\nvoid f() { textureSize(b, 0); }\nvoid main() { textureSize(a[0], "
     "0);\n@f();\n}",
     "uses more than 2 samplers"},
    {LinkRule::own_numbers, "#version 330\nin vec4 one, alias;\nvoid main() { one;\n@alias;\n}",
     "#version 330\nvoid main() {}", "both have attribute location 3"},
};

TEST(LinkChecks, EachFindsWhatNothingElseDoes) {
    std::set<LinkRule> shown;
    for (const Mismatch& mismatch : mismatches) {
        EXPECT_THAT(errors_of(build(mismatch.files())),
                    ElementsAre(::testing::AllOf(HasSubstr(mismatch.message), ::testing::EndsWith(" when A"))));
        const tool::RuleOff off(mismatch.rule);
        EXPECT_THAT(errors_of(build(mismatch.files())), IsEmpty());
        shown.insert(mismatch.rule);
    }
    EXPECT_EQ(shown.size(), static_cast<std::size_t>(LinkRule::count));
}

TEST(Resources, PastTheGuaranteeIsAWarningWithAnExactCount) {
    const std::string source = "#version 330\n" + repeat("uniform sampler2D s@;\n", 20) + "void main() {\n" +
                               repeat("#if E@\ntextureSize(s@, 0);\n#endif\n", 20) + "}";
    const Built built = build_fragment(source, numbered("E", 20));
    ASSERT_EQ(built.diagnostics.size(), 1U);
    EXPECT_EQ(built.diagnostics[0].severity, tool::Severity::warning);
    EXPECT_EQ(built.diagnostics[0].reach.variants, 1140U + 190 + 20 + 1);
    EXPECT_THAT(built.diagnostics[0].reach.when, ::testing::EndsWith("E18 + E19 > 16"));
    EXPECT_THAT(build(project_of({{"main.frag", source}}, numbered("E", 20), "[limits]\nsamplers = 32")).diagnostics,
                IsEmpty());
}

TEST(Resources, EachIsCounted) {
    const Files stages{{"main.vert",
                        "#version 330\nin mat4 a;\nout vec4 v[3];\nuniform sampler2D s;\nvoid main() { v[0] = a[0] * "
                        "textureSize(s, 0).x; }"},
                       {"main.frag",
                        "#version 330\nin vec4 v[3];\nuniform mat4 m;\nuniform sampler2D s;\nuniform B { vec4 b[5]; } "
                        "blocks[2];\nout vec4 c;\n"
                        "void main() { c = m * v[0] * blocks[0].b[0] * textureSize(s, 0).x; }"}};
    const std::map<std::string, int> needs{{"attributes", 4}, {"varyings", 3},    {"uniforms", 4},
                                           {"blocks", 2},     {"block_size", 80}, {"combined_samplers", 2}};
    for (const auto& [key, amount] : needs) {
        EXPECT_THAT(errors_of(build(project_of(stages, {}, concat("[limits]\n", key, " = ", amount)))), IsEmpty());
        EXPECT_THAT(errors_of(build(project_of(stages, {}, concat("[limits]\n", key, " = ", amount - 1)))),
                    ElementsAre(HasSubstr(key)));
    }
}

std::set<std::string> functions_in_glslang(const std::string& version, EShLanguage stage) {
    glslang::InitializeProcess();
    glslang::TShader shader(stage);
    const std::string text = concat("#version ", version, "\nvoid main() {}");
    const char* source = text.c_str();
    shader.setStrings(&source, 1);
    shader.parse(GetDefaultResources(), 110, false, EShMsgBuiltinSymbolTable);
    std::set<std::string> names;
    for (const std::string_view line : tool::split(shader.getInfoDebugLog(), '\n')) {
        const std::string_view name = line.substr(0, line.find(':'));
        if (tool::is_identifier(name) && tool::contains(line, concat(' ', name, '('))) names.emplace(name);
    }
    return names;
}

TEST(BuiltinFunctions, NoneOfGlslangsIsTakenForAUsersOwn) {
    for (const char* version : {"120", "460 compatibility", "100", "320 es"}) {
        for (const EShLanguage stage : {EShLangVertex, EShLangFragment}) {
            const std::set<std::string> names = functions_in_glslang(version, stage);
            EXPECT_GT(names.size(), 50U);
            for (const std::string& name : names) EXPECT_TRUE(tool::may_be_builtin_function(name)) << name;
        }
    }
}

TEST(BuiltinFunctions, AShaderMayReuseTheNamesThatMesaLeavesFree) {
    for (const char* version : {"300 es", "310 es"}) {
        for (const std::string& name : functions_in_glslang(version, EShLangFragment)) {
            if (name.starts_with("subgroup") && name != "subgroupAdd") continue;
            const std::string line = concat("#version ", version, '\n');
            const std::string source = concat(
                line, "lowp float ", name, "(lowp mat3 m) { return m[0].x; }\nvoid main() { ", name, "(mat3(1.0)); }");
            const Built built = build_fragment(source, {});
            EXPECT_EQ(built.errors().empty(), oracle::link_on_mesa({{"main.frag", source}}).compiled)
                << source << built.report();
            EXPECT_TRUE(built.pack.empty() || tool::contains(text_of(built, 0), concat(' ', name, '(')));
        }
    }
}

TEST(BuiltinFunctions, AnEnabledExtensionTakesItsNames) {
    const std::string source =
        "#version 300 es\n#if A\n#extension GL_INTEL_shader_integer_functions2 : enable\n#endif\n#extension "
        "GL_OVR_multiview : enable\n"
        "int average(int a) { return a; }\nvoid main() { average(1); }";
    EXPECT_THAT(errors_of(build_fragment(source, {"A"})), ElementsAre(::testing::EndsWith(" when A")));
}

}  // namespace
}  // namespace shv::testing
