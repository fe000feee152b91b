#include "headless/gl_context.hpp"

#include <array>
#include <stdexcept>

#include <EGL/egl.h>
#include <EGL/eglext.h>

namespace shv::headless {
namespace {

EGLDisplay display() {
    static EGLDisplay shared = [] {
        EGLDisplay opened = eglGetPlatformDisplay(EGL_PLATFORM_SURFACELESS_MESA, nullptr, nullptr);
        if (eglInitialize(opened, nullptr, nullptr) == EGL_FALSE) {
            throw std::runtime_error("no EGL display: install libegl-mesa0 and libgl1-mesa-dri");
        }
        return opened;
    }();
    return shared;
}

void bind(Api api) { eglBindAPI(api == Api::es ? EGL_OPENGL_ES_API : EGL_OPENGL_API); }

}  // namespace

GlContext::GlContext(Api api) : api_(api) {
    const std::array<EGLint, 7> core{
        EGL_CONTEXT_MAJOR_VERSION,           3,       EGL_CONTEXT_MINOR_VERSION, 3, EGL_CONTEXT_OPENGL_PROFILE_MASK,
        EGL_CONTEXT_OPENGL_CORE_PROFILE_BIT, EGL_NONE};
    const std::array<EGLint, 3> newest{EGL_CONTEXT_MAJOR_VERSION, 2, EGL_NONE};
    bind(api);
    context_ =
        eglCreateContext(display(), EGL_NO_CONFIG_KHR, EGL_NO_CONTEXT, api == Api::core ? core.data() : newest.data());
    if (context_ == EGL_NO_CONTEXT) throw std::runtime_error("EGL gives no OpenGL context");
    make_current();
}

GlContext::~GlContext() {
    bind(api_);
    if (eglGetCurrentContext() == context_) eglMakeCurrent(display(), EGL_NO_SURFACE, EGL_NO_SURFACE, EGL_NO_CONTEXT);
    eglDestroyContext(display(), context_);
}

void GlContext::make_current() const {
    bind(api_);
    if (eglGetCurrentContext() != context_) eglMakeCurrent(display(), EGL_NO_SURFACE, EGL_NO_SURFACE, context_);
}

void* load_gl_function(const char* name) { return reinterpret_cast<void*>(eglGetProcAddress(name)); }

}  // namespace shv::headless
