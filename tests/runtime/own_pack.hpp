// For tests that write their own shaders, and read what GL has.
#pragma once

#include "runtime/driver.hpp"
#include "support/test_project.hpp"

namespace shv::testing {

/// A pack for every driver. Its programs `p` and `q` have the fragment stage, and `top` goes ahead of them.
struct OwnPack {
    explicit OwnPack(const std::string& fragment, const std::string& top = {}, const std::string& programs = "p q") {
        std::string project = "name = \"own\"\n" + top + "\n";
        if (!tool::contains(top, "targets"))
            project.insert(0, "targets = [\"120\", \"330 core\", \"100\", \"300 es\"]\n");
        for (const std::string_view name : tool::split(programs, ' '))
            tool::append(project, "[programs.", name, "]\nvertex = \"v\"\nfragment = \"f\"\n");
        const Built built = build({{"shadervariants.toml", project},
                                   {"v", "attribute vec2 at;\nvoid main() { gl_Position = vec4(at, 0.0, 1.0); }\n"},
                                   {"f", fragment}});
        if (built.pack.empty()) throw std::runtime_error(built.report());
        bytes = built.pack;
    }

    operator Bytes() const { return std::as_bytes(std::span(bytes)); }  // NOLINT(*-explicit-*)

    std::string bytes;
};

/// The first `count` components that a GL program has for a uniform; none if it is not active.
inline std::vector<float> in_gl(GLuint program, const std::string& name, std::size_t count = 1) {
    const GLint location = glGetUniformLocation(program, name.c_str());
    std::vector<float> components(16);
    if (location >= 0) glGetUniformfv(program, location, components.data());
    components.resize(location >= 0 ? count : 0);
    return components;
}

inline GLint gl_integer(GLenum what) {
    GLint number = 0;
    glGetIntegerv(what, &number);
    return number;
}

}  // namespace shv::testing
