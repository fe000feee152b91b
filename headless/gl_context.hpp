// OpenGL without a display or a GPU: Mesa's llvmpipe through EGL's surfaceless platform.
#pragma once

#define GL_GLEXT_PROTOTYPES
#include <GL/glcorearb.h>

#include <cstdint>

namespace shv::headless {

enum class Api : std::uint8_t { compatibility, core, es };

class GlContext {
public:
    /// Makes it current. Throws if there is no such context, so that a test fails instead of skipping.
    explicit GlContext(Api api);
    GlContext(const GlContext&) = delete;
    GlContext& operator=(const GlContext&) = delete;
    ~GlContext();

    void make_current() const;

private:
    Api api_;
    void* context_;
};

void* load_gl_function(const char* name);

}  // namespace shv::headless
