// For the tests of the project in portable/, on a driver whose compiles they can hold up.
#pragma once

#include "portable.hpp"
#include "runtime/driver.hpp"

namespace shv::testing {

class PortableTest : public RuntimeTest {
protected:
    Library open(Options options = {}) {
        options.on_error = [this](std::string_view message) { reports_.emplace_back(message); };
        last_ready() = ~GLuint{0};
        auto library = Library::create(portable::pack(), loader, std::move(options));
        if (!library) throw std::runtime_error(library.error());
        library->values(portable::programs::paint).set(portable::uniforms::sample, 0.2F);
        if (library->find(portable::programs::paint, 0).block("Sized")) {
            GLuint buffer = 0;
            glGenBuffers(1, &buffer);
            glBindBufferBase(GL_UNIFORM_BUFFER, 0, buffer);
            glBufferData(GL_UNIFORM_BUFFER, 80, nullptr, GL_STATIC_DRAW);
        }
        return std::move(*library);
    }

    /// GL programs with a higher name say that they are still compiling.
    static GLuint& last_ready() {
        static GLuint name = 0;
        return name;
    }

    static void* loader(const char* name) {
        const auto get = [](GLuint program, GLenum what, GLint* value) {
            if (what != GL_COMPLETION_STATUS_KHR) return glGetProgramiv(program, what, value);
            *value = program <= last_ready() ? 1 : 0;
        };
        return std::string_view(name) == "glGetProgramiv" ? reinterpret_cast<void*>(+get)
                                                          : headless::load_gl_function(name);
    }
};

}  // namespace shv::testing
