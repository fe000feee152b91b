#include "back/emit/manifest.hpp"
#include "base/support/json.hpp"
#include "oracle/comparison.hpp"
#include "support/checks.hpp"

namespace shv::testing {
namespace {

using tool::Json;

Json reflect(const Built& built, std::uint64_t mask) {
    const pack::Reader reader = built.reader();
    return Json::parse(tool::variant_json(reader, reader.edition(0), mask));
}

/// One field of each entry of a list, by name.
std::map<std::string, int> field(const Json& entries, const char* key) {
    std::map<std::string, int> values;
    for (const Json& entry : entries) values[entry["name"]] = entry.value(key, -1);
    return values;
}

using Numbers = std::map<std::string, int>;

void expect_as_on_mesa(const oracle::Sample& sample) {
    const Built built = build(oracle::files_of(sample));
    for (std::uint64_t mask = 0; mask < std::uint64_t{1} << sample.effects.size(); ++mask) {
        EXPECT_NE(oracle::link_on_mesa(oracle::variant_texts(sample, mask)).name, 0U);
        EXPECT_EQ(oracle::check_variant(sample, built.reader(), mask), "");
    }
}

TEST(Locations, AreTheSameInEveryVariantAndAvoidTheAuthors) {
    const Built built = build_fragment(
        "#version 430\n#if A\nuniform vec4 first[3];\n#else\nuniform vec4 first[2];\n#endif\n#if B\nuniform float "
        "second;\n#endif\n"
        "uniform mat4 third;\nlayout(location = 1) uniform int own;\nvoid main() {}");
    EXPECT_EQ(field(reflect(built, 0)["uniforms"], "location"), (Numbers{{"first", 2}, {"third", 5}, {"own", 1}}));
    EXPECT_EQ(field(reflect(built, 3)["uniforms"], "location"),
              (Numbers{{"first", 2}, {"second", 0}, {"third", 5}, {"own", 1}}));
}

TEST(Locations, AreSharedOnlyWhenTheyWouldNotFit) {
    const Built built = build_fragment(
        "#version 430\n#if A\nuniform float a[600];\n#else\nuniform float b[600];\n#endif\nuniform float c;\nvoid "
        "main() {}");
    EXPECT_EQ(field(reflect(built, 0)["uniforms"], "location"), (Numbers{{"b", 0}, {"c", 600}}));
    EXPECT_EQ(field(reflect(built, 1)["uniforms"], "location"), (Numbers{{"a", 0}, {"c", 600}}));
}

TEST(Units, StayBelowTheLimitInEveryVariantThatFits) {
    const Built built = build_fragment("#version 100\n" + repeat("#if E@\nuniform sampler2D s@;\n#endif\n", 11) +
                                           "void main() {\n" + repeat("#if E@\ns@;\n#endif\n", 11) + "}",
                                       numbered("E", 11));
    for (unsigned mask = 0; mask < 1U << 11; mask += 7) {
        std::set<int> units;
        for (const auto& [name, unit] : field(reflect(built, mask)["uniforms"], "unit")) units.insert(unit);
        ASSERT_EQ(units.size(), static_cast<std::size_t>(std::popcount(mask)));
        ASSERT_TRUE(units.empty() || *units.rbegin() < std::max(8, std::popcount(mask)));
    }
}

TEST(Locations, AreAssignedEvenFarPastTheLimit) {
    std::string source = "#version 430\n";
    for (int i = 0; i < 400; ++i)
        source += tool::concat("#if E", i % 40, "\nuniform float u", i, '[', 1 + i % 7, "];\n#endif\n");
    source += "void main() {\n";
    for (int i = 0; i < 400; ++i) source += tool::concat("#if E", i % 40, "\nu", i, ";\n#endif\n");
    const Built built = build_fragment(source + "}", numbered("E", 40));
    for (const std::uint64_t mask : {0xFFFFFFFFFFULL, 0x5A5A5A5A5AULL}) {
        std::set<int> taken;
        const Json interface = reflect(built, mask);
        for (const Json& uniform : interface["uniforms"]) {
            for (int i = 0; i < uniform["array_size"]; ++i)
                ASSERT_TRUE(taken.insert(uniform["location"].get<int>() + i).second);
        }
    }
}

TEST(Ports, OutputsStartAtZeroAndSoDoesAnAttribute) {
    const Built built = build(
        project_of({{"main.vert", "#version 330\n#if A\nin mat4 instance;\n#endif\nin vec4 position;\nvoid main() {}"},
                    {"main.frag", "#version 330\n#if A\nout vec4 extra;\n#endif\nout vec4 colour;\nvoid main() {}"}},
                   {"A"}));
    EXPECT_EQ(field(reflect(built, 1)["attributes"], "location"), (Numbers{{"position", 0}, {"instance", 1}}));
    EXPECT_EQ(field(reflect(built, 0)["outputs"], "location"), (Numbers{{"colour", 0}}));
    EXPECT_THAT(text_of(built, 1), HasSubstr("layout(location = 1) out vec4 colour;"));
}

TEST(Reflection, TakesSizesThatOnlyTheCompilerKnowsFromSpirvCross) {
    const Built built = build_fragment(
        "#version 450\n#if A\nconst float r = 9.0;\n#else\nconst float r = 16.0;\n#endif\nconst ivec2 n = "
        "ivec2(sqrt(r), 7);\n"
        "uniform float a[n.x];\nlayout(location = max(n.y, 2)) uniform float b;\n"
        "layout(std140) uniform B { float c[n.x]; float d; };\nvoid main() {}",
        {"A"});
    EXPECT_EQ(field(reflect(built, 0)["uniforms"], "array_size"), (Numbers{{"a", 4}, {"b", 1}}));
    EXPECT_EQ(field(reflect(built, 1)["uniforms"], "array_size"), (Numbers{{"a", 3}, {"b", 1}}));
    EXPECT_EQ(field(reflect(built, 1)["uniforms"], "location").at("b"), 7);
    EXPECT_EQ(field(reflect(built, 1)["blocks"][0]["members"], "offset"), (Numbers{{"c", 0}, {"d", 48}}));
}

TEST(Reflection, MatchesMesaForAwkwardDeclarations) {
    const std::string vertex = "\nuniform float shared_size[];\nvoid main() { gl_Position = vec4(shared_size[4]); }\n";
    for (const std::string version : {"#version 120", "#version 330", "#version 430"}) {
        expect_as_on_mesa(
            {{{"main.vert", version + vertex},
              {"main.frag",
               version + "\nuniform float shared_size[];\nstruct S { vec2 a;\n#ifdef A\nsampler2D map;\n#endif\nmat2 "
                         "b[2]; };\n"
                         "uniform S s[2], one;\nuniform float[2] x, y;\nuniform sampler2D m, n[2];\n"
                         "void main() { gl_FragDepth = s[1].b[1][0].x + one.a.x + x[1] + y[1] + shared_size[4]; }\n"}},
             {"A"},
             {},
             {}});
    }
    expect_as_on_mesa(
        {{{"main.vert", "#version 450\nvoid main() {}\n"},
          {"main.frag",
           "#version 450\nstruct S { bool a;\n#ifdef A\ndvec3 d;\n#endif\nmat2x3 m[2]; };\nuniform float grid[2][3];\n"
           "layout(row_major, shared) uniform Block { S s[2]; layout(column_major) mat3x2 c;\n#ifdef B\nfloat "
           "f[2][2];\n#endif\nvec3 v; } b[2];\n"
           "layout(std430) buffer P { float h; S list[]; };\nlayout(rgba8) uniform image2D picture;\n"
           "void main() { gl_FragDepth = b[0].v.x + b[1].v.x + h + list[0].m[1][0].x + grid[1][2] + imageLoad(picture, "
           "ivec2(0)).x; }\n"}},
         {"A", "B"},
         {},
         {}});
}

TEST(Text, SplitsDeclaratorsOfAStructWithoutAName) {
    const Built built = build(project_of(
        {{"main.vert", "#version 430\nvoid main() {}"},
         {"main.frag", "#version 430\nuniform struct { float x; } a, b;\nvoid main() { gl_FragDepth = a.x + b.x; }"}},
        {}));
    EXPECT_THAT(text_of(built, 0), HasSubstr("shv_struct_a { float x; }; layout(location = 0) uniform shv_struct_a a; "
                                             "layout(location = 1) uniform shv_struct_a b;"));
}

TEST(Text, LeavesALegacyShaderAloneThatUsesLayoutAsAName) {
    EXPECT_EQ(text_of(build_fragment("uniform float layout;\nvoid main() {}", {}), 0),
              "uniform float layout;\nvoid main() {}\n");
}

TEST(Text, IsRelabelledFor310OnlyWhereThatIsSafe) {
    const Built built =
        build_fragment("#version 300 es\nuniform int a;\n#if A\nint buffer;\n#endif\nvoid main() {}", {"A"});
    EXPECT_EQ(text_of(built, 0), "#version 300 es\nuniform int a;\nvoid main() {}\n");
    EXPECT_EQ(text_of(built, 0, pack::Form::bound),
              "#version 310 es\nlayout(location = 0) uniform int a;\nvoid main() {}\n");
    EXPECT_EQ(text_of(built, 1, pack::Form::bound), text_of(built, 1));
}

TEST(Text, KeepsLinesAndKnowsWhereEachCameFrom) {
    const Built built = build(
        project_of({{"main.frag",
                     "// a\n#version 430\n#include \"lib/f.glsl\"\n\nvoid main() {\n#if A\n\tf();\n#endif\n    f(); }"},
                    {"lib/f.glsl", "/* b\n */\nvoid f() {}\n#extension GL_ARB_gpu_shader5 : enable"}},
                   {"A"}));
    EXPECT_EQ(
        text_of(built, 1),
        "#version 430\n#extension GL_ARB_gpu_shader5 : enable\nvoid f() {}\n\nvoid main() {\n\tf();\n    f(); }\n");
    const pack::Reader reader = built.reader();
    std::vector<std::string> origins;
    for (const auto [file, line] : reader.origins(reader.all<pack::StageText>()[0], 1))
        origins.push_back(tool::concat(file, ':', line));
    EXPECT_THAT(origins, ElementsAre("main.frag:2", "lib/f.glsl:4", "lib/f.glsl:3", "main.frag:4", "main.frag:5",
                                     "main.frag:7", "main.frag:9"));
}

TEST(Pack, EveryTruncationAndBitFlipIsRefused) {
    const std::string pack =
        build_fragment(
            "#version 330\n#if A\nuniform B1 { vec4 b; };\n#endif\nuniform float u;\nout vec4 c;\nvoid main() {}")
            .pack;
    const auto open = [](std::string_view bytes) {
        const std::vector<char> exact(bytes.begin(), bytes.end());  // so that a sanitizer sees any read past the end
        return pack::Reader().open(std::as_bytes(std::span(exact)));
    };
    ASSERT_EQ(open(pack), "");
    EXPECT_THAT(open(pack + '\0'), HasSubstr("damaged"));
    for (std::size_t at = 0; at < pack.size(); ++at) {
        ASSERT_NE(open(pack.substr(0, at)), "");
        for (int bit = 0; bit < 8; ++bit) {
            std::string flipped = pack;
            flipped[at] = static_cast<char>(flipped[at] ^ 1 << bit);
            ASSERT_NE(open(flipped), "");
        }
    }
}

// If this fails, the format has changed: raise its version and keep reading the old one.
TEST(Pack, AStoredOneOfFormat2StillOpens) {
    const std::string bytes = tool::read_file(SHV_SOURCE_DIR "/tests/packs/format-2.shvpack", 1 << 20);
    const Built stored{{}, 0, bytes};
    const pack::Reader reader = stored.reader();
    const pack::Edition mesh = reader.edition(reader.find_program("mesh").value());
    std::uint64_t mask = 0;
    ASSERT_EQ(reader.parse_mask(reader.header().effects, "DIFFUSE,LIGHTS=2", mask), "");
    EXPECT_THAT(reader.text(reader[mesh.stages][1], mask), HasSubstr("SHV_LOCATION(22) uniform Light u_lights[2];"));
    EXPECT_EQ(
        field(Json::parse(tool::variant_json(reader, mesh, mask))["uniforms"], "location").at("u_lights[1].color"), 25);
    EXPECT_THAT(reader.check_mask(mesh, 8), HasSubstr("!SHADOW_MAP || LIGHTS"));
}

}  // namespace
}  // namespace shv::testing
