// OpenGL without a display. EGL is loaded when the first context is made, so a program that makes none needs no GL.
#pragma once

#include <cstdint>

namespace shv::headless {

enum class Api : std::uint8_t { compatibility, core, es };

enum class Device : std::uint8_t {
    mesa,   ///< whatever Mesa picks, which the tests' settings of Mesa rely on
    first,  ///< a GPU of any vendor if there is one
};

class GlContext {
public:
    /// Makes it current. Throws std::runtime_error if there is no such context. A process has one device: the first
    /// that is asked for.
    explicit GlContext(Api api, Device device = Device::mesa);
    GlContext(const GlContext&) = delete;
    GlContext& operator=(const GlContext&) = delete;
    ~GlContext();

    void make_current() const;

private:
    Api api_;
    void* display_;
    void* context_;
};

/// Null without EGL.
void* load_gl_function(const char* name);

}  // namespace shv::headless
