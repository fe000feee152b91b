#include "runtime/driver.hpp"

#include <cstdlib>
#include <map>

namespace shv::testing {
namespace {

using headless::Api;
namespace programs = fixture::programs;

template <auto Function, int Calls::*Counter, class... Arguments>
auto counted(Arguments... arguments) {
    ++(calls().*Counter);
    return Function(arguments...);
}

template <auto Function, int Calls::*Counter, class Result, class... Arguments>
void* counting(Result (* /*signature*/)(Arguments...)) {
    return reinterpret_cast<void*>(&counted<Function, Counter, Arguments...>);
}

GLuint make_texture(std::uint8_t red) {
    GLuint texture = 0;
    const std::array<std::uint8_t, 4> texel{red, 0, 0, 255};
    glGenTextures(1, &texture);
    glBindTexture(GL_TEXTURE_2D, texture);
    glTexImage2D(GL_TEXTURE_2D, 0, GL_RGBA, 1, 1, 0, GL_RGBA, GL_UNSIGNED_BYTE, texel.data());
    return texture;
}

void make_buffer(GLenum target, std::span<const float> data, GLuint& buffer) {
    glGenBuffers(1, &buffer);
    glBindBuffer(target, buffer);
    glBufferData(target, static_cast<GLsizeiptr>(data.size_bytes()), data.data(), GL_STATIC_DRAW);
}

}  // namespace

const Driver& driver() {
    static const std::map<std::string, Driver> drivers{
        {"core",
         {Api::core,
          "",
          {{programs::v330, true, true}, {programs::v430, true, true}, {programs::es300, true, true}},
          true}},
        {"compatibility",
         {Api::compatibility, "", {{programs::v120, false, true}, {programs::v330, true, true}}, true}},
        {"macos", {Api::core, "4.1", {{programs::v330, true, false}, {programs::v120, false, false}}, true}},
        {"es2", {Api::es, "OpenGL ES 2.0", {{programs::es100, false, false}}, false}},
        {"es30", {Api::es, "OpenGL ES 3.0", {{programs::es300, true, false}, {programs::es100, false, false}}, false}},
        {"es31", {Api::es, "OpenGL ES 3.1", {{programs::es300, true, true}, {programs::es310, true, true}}, false}},
    };
    const char* name = std::getenv("SHV_TEST_DRIVER");  // NOLINT(concurrency-mt-unsafe)
    return drivers.at(name != nullptr ? name : "core");
}

Calls& calls() {
    static Calls counts;
    return counts;
}

void* counting_loader(const char* name) {
    // NOLINTNEXTLINE(*-macro-usage)
#define SHV_COUNT(function, counter) \
    { #function, counting < function, &Calls::counter>(function) }
    static const std::map<std::string_view, void*> wrapped{
        SHV_COUNT(glGetUniformLocation, queries),      SHV_COUNT(glGetUniformBlockIndex, queries),
        SHV_COUNT(glGetProgramResourceIndex, queries), SHV_COUNT(glUniform1fv, uploads),
        SHV_COUNT(glProgramUniform1fv, uploads),       SHV_COUNT(glUniform4fv, uploads),
        SHV_COUNT(glProgramUniform4fv, uploads),       SHV_COUNT(glCompileShader, compiles)};
#undef SHV_COUNT
    if (const auto found = wrapped.find(name); found != wrapped.end()) return found->second;
    // Any other way to ask about a program's interface would go uncounted.
    EXPECT_THAT(name, ::testing::Not(::testing::ContainsRegex("^glGet.*(Active|Location|Uniform|Resource|Interface)")));
    return headless::load_gl_function(name);
}

void RuntimeTest::open_context() {
    context_.reset();
    context_.emplace(driver().api);
    ASSERT_THAT(reinterpret_cast<const char*>(glGetString(GL_VERSION)), ::testing::StartsWith(driver().version));
    calls() = {};
    GLuint name = 0;
    glGenFramebuffers(1, &name);
    glBindFramebuffer(GL_FRAMEBUFFER, name);
    glFramebufferTexture2D(GL_FRAMEBUFFER, GL_COLOR_ATTACHMENT0, GL_TEXTURE_2D, make_texture(0), 0);
    glBindTexture(GL_TEXTURE_2D, 0);
    glViewport(0, 0, 1, 1);
    if (driver().api == Api::core) {
        glGenVertexArrays(1, &name);
        glBindVertexArray(name);
    }
    make_buffer(GL_ARRAY_BUFFER, std::array{-1.F, -1.F, 3.F, -1.F, -1.F, 3.F}, name);
}

Library RuntimeTest::create(Options options, Bytes pack) {
    options.on_error = [this](std::string_view message) { reports_.emplace_back(message); };
    auto library = Library::create(pack, counting_loader, std::move(options));
    if (!library) throw std::runtime_error(library.error());
    return std::move(*library);
}

Variant RuntimeTest::use(Library& library, Program program, Mask mask) {
    const Variant variant = library.use(program, mask);
    if (!variant) throw std::runtime_error(variant.error());
    variant.set(fixture::uniforms::u_turn, std::array{1.F, 0.F, 0.F, 1.F});
    glActiveTexture(GL_TEXTURE0 + static_cast<GLenum>(variant.unit(fixture::uniforms::u_second)));
    make_texture(255);
    if (const auto block = variant.block(fixture::blocks::Extra)) {
        GLuint buffer = 0;
        make_buffer(GL_UNIFORM_BUFFER, std::vector<float>(block->size / 4), buffer);
        glBindBufferBase(GL_UNIFORM_BUFFER, block->binding, buffer);
    }
    return variant;
}

Pixel RuntimeTest::draw(int position) {
    glClear(GL_COLOR_BUFFER_BIT);
    glEnableVertexAttribArray(static_cast<GLuint>(position));
    glVertexAttribPointer(static_cast<GLuint>(position), 2, GL_FLOAT, GL_FALSE, 0, nullptr);
    glDrawArrays(GL_TRIANGLES, 0, 3);
    std::array<std::uint8_t, 4> bytes{};
    glReadPixels(0, 0, 1, 1, GL_RGBA, GL_UNSIGNED_BYTE, bytes.data());
    return {bytes[0], bytes[1], bytes[2], bytes[3]};
}

}  // namespace shv::testing
