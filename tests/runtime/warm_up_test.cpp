#include "runtime/own_pack.hpp"

namespace shv::testing {
namespace {

using namespace fixture;
using ::testing::ElementsAre;

class WarmUp : public RuntimeTest {
protected:
    /// The programs that were bound at the runtime's own draws.
    static inline std::vector<GLuint> drawn;

    static Library open(Bytes pack) {
        drawn.clear();
        const auto load = [](const char* name) {
            const auto draw = [](GLenum mode, GLint first, GLsizei count) {
                drawn.push_back(static_cast<GLuint>(gl_integer(GL_CURRENT_PROGRAM)));
                glDrawArrays(mode, first, count);
            };
            return std::string_view(name) == "glDrawArrays" ? reinterpret_cast<void*>(+draw)
                                                            : headless::load_gl_function(name);
        };
        return std::move(*Library::create(pack, +load));
    }

    static void warm_up(Library& library, const std::string& list, const Library::WarmUpDraw& draw = {}) {
        library.queue_warm_up(list);
        while (library.warm_up(std::chrono::milliseconds(2), draw) > 0) {
        }
    }

    static std::vector<GLint> state() {
        std::vector<GLint> all(4);
        glGetIntegerv(GL_SCISSOR_BOX, all.data());
        all.push_back(glIsEnabled(GL_SCISSOR_TEST));
        glGetVertexAttribiv(0, GL_VERTEX_ATTRIB_ARRAY_ENABLED, &all.emplace_back());
        glGetVertexAttribiv(0, GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING, &all.emplace_back());
        for (const GLenum what : {GL_CURRENT_PROGRAM, GL_ARRAY_BUFFER_BINDING, GL_FRAMEBUFFER_BINDING})
            all.push_back(gl_integer(what));
        if (driver().version == "OpenGL ES 2.0") return all;
        for (const GLenum what : {GL_VERTEX_ARRAY_BINDING, GL_UNIFORM_BUFFER_BINDING}) all.push_back(gl_integer(what));
        for (const GLuint binding : {0, 1}) {
            for (const GLenum what : {GL_UNIFORM_BUFFER_BINDING, GL_UNIFORM_BUFFER_START, GL_UNIFORM_BUFFER_SIZE})
                glGetIntegeri_v(what, binding, &all.emplace_back());
        }
        return all;
    }

    static Pixel pixel() {
        std::array<std::uint8_t, 4> bytes{};
        glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, bytes.data());
        return {bytes[0], bytes[1], bytes[2], bytes[3]};
    }
};

TEST_F(WarmUp, DrawsEachVariantOnceAndChangesNoState) {
    Library library = open(fixture::pack());
    use(library, main_, 0).set(uniforms::u_base, std::array{0.2F, 0.F, 0.F, 0.F});
    const Pixel picture = draw();
    if (driver().dialects[0].has_blocks) {
        glBufferData(GL_UNIFORM_BUFFER, 1024, std::array<char, 1024>().data(), GL_STATIC_DRAW);
        glBindBufferRange(GL_UNIFORM_BUFFER, 0, static_cast<GLuint>(gl_integer(GL_UNIFORM_BUFFER_BINDING)), 256, 4);
    }
    glScissor(1, 2, 3, 4);
    const std::vector<GLint> before = state();
    const std::string name = library.recorded().substr(0, library.recorded().find(':'));
    warm_up(library, name + ": TINT\n" + name + ": TWIN\n" + name + ": LEVEL=3");
    EXPECT_THAT(drawn, ::testing::UnorderedElementsAre(library.find(main_, TINT).gl_name(),
                                                       library.find(main_, LEVEL(3)).gl_name()));
    EXPECT_EQ(state(), before);
    EXPECT_EQ(pixel(), picture);
    EXPECT_EQ(library.recorded(), name + ": 0\n");
}

TEST_F(WarmUp, TakesTheFormatOfTheGamesArraysButNotTheirData) {
    if (driver().version == "OpenGL ES 2.0") GTEST_SKIP() << "it has no vertex array objects";
    static std::vector<GLint> format;
    const auto load = [](const char* name) {
        const auto draw = [](GLenum, GLint, GLsizei) {
            for (const GLenum what :
                 {GL_VERTEX_ATTRIB_ARRAY_TYPE, GL_VERTEX_ATTRIB_ARRAY_STRIDE, GL_VERTEX_ATTRIB_ARRAY_BUFFER_BINDING})
                glGetVertexAttribiv(0, what, &format.emplace_back());
        };
        return std::string_view(name) == "glDrawArrays" ? reinterpret_cast<void*>(+draw)
                                                        : headless::load_gl_function(name);
    };
    auto library = Library::create(OwnPack("void main() {}"), +load);
    glEnableVertexAttribArray(0);
    glVertexAttribPointer(0, 2, GL_SHORT, GL_TRUE, 40, nullptr);
    warm_up(*library, "p: 0");
    EXPECT_THAT(format, ElementsAre(GL_SHORT, 40, ::testing::Ne(gl_integer(GL_ARRAY_BUFFER_BINDING))));
}

TEST_F(WarmUp, ChangesNoPixelWhateverTheStagesDo) {
    if (!driver().has_glsl_400) GTEST_SKIP() << "this needs tessellation";
    const std::string corner = "vec4(vec2(i % 2, i / 2) * 4.0 - 1.0, 0.0, 1.0)";
    const std::string start =
        "#version 400\n#shader fragment\nout vec4 c;\nvoid main() { c = vec4(1); }\n#shader vertex\n"
        "void main() { int i = gl_VertexID % 3; gl_Position = " +
        corner + "; }\n";
    const Built built = build(
        {{"shadervariants.toml", "name = \"g\"\n[programs]\nv.source = \"v\"\ng.source = \"g\"\nt.source = \"t\""},
         {"v", start},
         {"g", start +
                   "#shader geometry\nlayout(lines_adjacency) in;\nlayout(triangle_strip, max_vertices = 3) out;\n"
                   "void main() { for (int i = 0; i < 3; ++i) { gl_Position = " +
                   corner + "; EmitVertex(); } }"},
         {"t", start + "#shader tess_evaluation\nlayout(triangles) in;\n"
                       "void main() { gl_Position = vec4(gl_TessCoord.xy * 4.0 - 1.0, 0.0, 1.0); }"}});
    ASSERT_NE(built.pack, "") << built.report();
    Library library = open(std::as_bytes(std::span(built.pack)));
    warm_up(library, "0");
    EXPECT_EQ(drawn.size(), 3U);
    EXPECT_EQ(pixel(), (Pixel{0, 0, 0, 255}));
}

TEST_F(WarmUp, DoesNotDrawWithoutAFramebuffer) {
    Library library = open(OwnPack("void main() {}"));
    glBindFramebuffer(GL_FRAMEBUFFER, 0);
    warm_up(library, "0");
    EXPECT_THAT(drawn, ::testing::IsEmpty());
}

TEST_F(WarmUp, LeavesTheDrawToTheGamesCallback) {
    Library library = open(OwnPack("uniform float red;\nvoid main() { gl_FragColor = vec4(red, 0, 0, 1); }"));
    const Variant before = library.use(library.program("p"), 0);
    library.find(library.program("q"), 0);
    library.hold(library.program("q")).set("red", 0.2F);
    std::vector<Pixel> pixels;
    warm_up(library, "q: 0", [&](Program program, Mask /*mask*/, const Variant& variant) {
        EXPECT_EQ(program.index, library.program("q").index);
        pixels.push_back(draw(variant.attribute("at")));
    });
    EXPECT_THAT(pixels, ElementsAre(Pixel{51, 0, 0, 255}));
    EXPECT_THAT(drawn, ::testing::IsEmpty());
    EXPECT_EQ(gl_integer(GL_CURRENT_PROGRAM), before.gl_name());
}

}  // namespace
}  // namespace shv::testing
