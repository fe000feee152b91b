#include "headless/context.hpp"

#include <array>
#include <stdexcept>

#ifdef __linux__
#include <dlfcn.h>
#endif

namespace shv::headless {
namespace {

constexpr int none = 0x3038;
constexpr unsigned platform_device = 0x313F;
constexpr unsigned platform_surfaceless = 0x31DD;
constexpr unsigned opengl_es_api = 0x30A0;
constexpr unsigned opengl_api = 0x30A2;
constexpr int major_version = 0x3098;
constexpr int minor_version = 0x30FB;
constexpr int profile_mask = 0x30FD;
constexpr int core_profile = 1;
constexpr void* nothing = nullptr;

template <class Result, class... Arguments>
Result egl(const char* name, Arguments... arguments) {
    void* function = load_gl_function(name);
    return function != nullptr ? reinterpret_cast<Result (*)(Arguments...)>(function)(arguments...) : Result();
}

void* open_display(unsigned platform, void* native) {
    void* display = egl<void*>("eglGetPlatformDisplayEXT", platform, native, nothing);
    return display != nullptr && egl<unsigned>("eglInitialize", display, nothing, nothing) != 0 ? display : nullptr;
}

void* display(Device device) {
    static void* const shared = [&] {
        std::array<void*, 8> devices{};
        int count = 0;
        if (device == Device::first)
            egl<unsigned>("eglQueryDevicesEXT", static_cast<int>(devices.size()), devices.data(), &count);
        for (int i = 0; i < count; ++i) {
            if (void* opened = open_display(platform_device, devices[static_cast<std::size_t>(i)])) return opened;
        }
        return open_display(platform_surfaceless, nullptr);
    }();
    if (shared == nullptr)
        throw std::runtime_error(
            "drawing without a window needs EGL on Linux: install libegl1, with a GPU's driver or libgl1-mesa-dri");
    return shared;
}

void bind(Api api) { egl<unsigned>("eglBindAPI", api == Api::es ? opengl_es_api : opengl_api); }

}  // namespace

GlContext::GlContext(Api api, Device device) : api_(api), display_(display(device)) {
    const std::array<int, 7> core{major_version, 3, minor_version, 3, profile_mask, core_profile, none};
    const std::array<int, 3> newest{major_version, 2, none};
    bind(api);
    context_ =
        egl<void*>("eglCreateContext", display_, nothing, nothing, api == Api::core ? core.data() : newest.data());
    if (context_ == nullptr) throw std::runtime_error("EGL gives no OpenGL context");
    make_current();
}

GlContext::~GlContext() {
    bind(api_);
    if (egl<void*>("eglGetCurrentContext") == context_)
        egl<unsigned>("eglMakeCurrent", display_, nothing, nothing, nothing);
    egl<unsigned>("eglDestroyContext", display_, context_);
}

void GlContext::make_current() const {
    bind(api_);
    if (egl<void*>("eglGetCurrentContext") != context_)
        egl<unsigned>("eglMakeCurrent", display_, nothing, nothing, context_);
}

void* load_gl_function([[maybe_unused]] const char* name) {
#ifdef __linux__
    static void* const library = dlopen("libEGL.so.1", RTLD_NOW);
    static const auto look_up =
        reinterpret_cast<void* (*)(const char*)>(library != nullptr ? dlsym(library, "eglGetProcAddress") : nullptr);
    if (look_up != nullptr) return look_up(name);
#endif
    return nullptr;
}

}  // namespace shv::headless
