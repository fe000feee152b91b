#pragma once

#include <vector>

#include <glm/glm.hpp>

#include "example.hpp"
#ifdef __EMSCRIPTEN__
#include <GLES3/gl3.h>
#else
#include "headless/gl_context.hpp"
#endif

namespace demo {

/// Three swaying columns on a floor, drawn with the example's material.
class Scene {
public:
    /// Needs a current OpenGL 3.3, OpenGL ES 3.0 or WebGL 2 context.
    explicit Scene(shv::Library& shaders);

    /// Draws into a part of a framebuffer. Throws if the mask is no variant.
    void draw(shv::Mask effects, float seconds, GLuint framebuffer, glm::ivec4 viewport);

private:
    struct Mesh {
        GLuint vertices = 0;
        GLsizei count = 0;
    };

    struct Object {
        Mesh mesh;
        glm::vec3 position;
        glm::vec4 color;
        shv::Mask effects_off;
    };

    static Mesh upload_surface(int columns, int rows, bool is_column);
    void draw_objects(shv::Program program, shv::Mask effects, float seconds);

    shv::Library& shaders_;
    std::vector<Object> objects_;
    GLuint vertex_array_ = 0;
    GLuint pattern_ = 0;
    GLuint shadow_map_ = 0;
    GLuint shadow_target_ = 0;
};

/// It has colour and depth, and is left bound.
GLuint make_framebuffer(glm::ivec2 size);

}  // namespace demo
