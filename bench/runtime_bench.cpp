// The runtime beside the usual ways to set uniforms, on whatever EGL gives. docs/benchmarks.md has the method.
#include <cstdlib>
#include <filesystem>
#include <unordered_map>

#include <benchmark/benchmark.h>

#include "headless/gl_context.hpp"
#include "timed.h"
#include "timed.hpp"

namespace {
std::size_t allocations = 0;
}

// NOLINTBEGIN(*-no-malloc): to show that the hot paths allocate nothing
[[gnu::noinline]] void* operator new(std::size_t size) {
    ++allocations;
    return std::malloc(size);
}
[[gnu::noinline]] void operator delete(void* block) noexcept { std::free(block); }
[[gnu::noinline]] void operator delete(void* block, std::size_t /*size*/) noexcept { std::free(block); }
// NOLINTEND(*-no-malloc)

namespace {

using benchmark::State;
using timed::programs::material;
using Vec4 = std::array<float, 4>;
namespace uniforms = timed::uniforms;

constexpr shv::Mask variant_count = 100;

shv::Library create(shv::Options options = {}, shv::Library::Loader loader = shv::headless::load_gl_function) {
    auto library = shv::Library::create(timed::pack(), loader, std::move(options));
    if (!library) throw std::runtime_error(library.error());
    return std::move(*library);
}

shv::Library& linked(bool exclusive) {
    static std::array<shv::Library*, 2> libraries{};
    shv::Library*& library = libraries[exclusive ? 1 : 0];
    if (library == nullptr) library = new shv::Library(create({.exclusive_binding = exclusive}));
    return *library;
}

/// The wrapper that most engines start with.
class NameCache {
public:
    explicit NameCache(GLuint program) : program_(program) {}

    GLint operator[](const std::string& name) {
        const auto found = locations_.find(name);
        return found != locations_.end() ? found->second
                                         : locations_[name] = glGetUniformLocation(program_, name.c_str());
    }

private:
    GLuint program_;
    std::unordered_map<std::string, GLint> locations_;
};

/// Calls `set(value)` with a new value each time, or with the same one.
template <class Set>
void time_sets(State& state, bool changes, const Set& set) {
    std::array<Vec4, 2> values{{{1, 2, 3, 4}, {changes ? 5.F : 1.F, 2, 3, 4}}};
    benchmark::DoNotOptimize(values);
    set(values[1]);
    std::size_t turn = 0;
    const std::size_t before = allocations;
    for ([[maybe_unused]] auto iteration : state) {
        set(values[turn++ & 1]);
        benchmark::ClobberMemory();
    }
    state.counters["allocations"] = static_cast<double>(allocations - before);
}

void set_bare(State& state) {
    const GLint location = glGetUniformLocation(linked(false).use(material, 0).gl_name(), "u_color");
    time_sets(state, true, [&](const Vec4& value) { glUniform4fv(location, 1, value.data()); });
}

void set_query_each_time(State& state) {
    const GLuint program = linked(false).use(material, 0).gl_name();
    time_sets(state, true,
              [&](const Vec4& value) { glUniform4fv(glGetUniformLocation(program, "u_color"), 1, value.data()); });
}

/// A name past 15 characters no longer fits inside a std::string.
template <bool IsLong>
constexpr const char* uniform_name = IsLong ? "u_light_direction" : "u_color";

void set_bare_named_program(State& state) {
    const GLuint program = linked(false).use(material, 0).gl_name();
    const GLint location = glGetUniformLocation(program, "u_color");
    time_sets(state, true, [&](const Vec4& value) { glProgramUniform4fv(program, location, 1, value.data()); });
}

template <bool IsLong>
void set_name_cache(State& state) {
    NameCache cache(linked(false).use(material, 0).gl_name());
    for (const char* name : {"u_model", "u_view_projection", "u_color", "u_emissive", "u_light_direction",
                             "u_light_color", "u_roughness", "u_time"})
        cache[name];
    time_sets(state, true, [&](const Vec4& value) { glUniform4fv(cache[uniform_name<IsLong>], 1, value.data()); });
}

void set_handle(State& state, bool changes, bool exclusive) {
    const shv::Variant variant = linked(exclusive).use(material, 0);
    time_sets(state, changes, [&](const Vec4& value) { variant.set(uniforms::u_color, value); });
}

void set_held(State& state) {
    const shv::Values values = linked(false).hold(material);
    time_sets(state, true, [&](const Vec4& value) { values.set(uniforms::u_color, value); });
    linked(false).use(material, 0);
}

template <bool IsLong>
void set_by_name(State& state) {
    const shv::Variant variant = linked(false).use(material, 0);
    time_sets(state, true, [&](const Vec4& value) { variant.set(uniform_name<IsLong>, value); });
}

void set_from_c(State& state) {
    shv_library* library = shv_create(timed_pack(), shv::headless::load_gl_function, nullptr);
    const shv_variant variant = shv_use(library, timed_program_material, 0);
    time_sets(state, true, [&](const Vec4& value) { shv_set_floats(variant, timed_uniform_u_color, value.data(), 4); });
    shv_destroy(library);
}

/// With glUseProgram replaced by an empty function, what is left is the look-up.
void use_without_gl(State& state) {
    static shv::Library* library = new shv::Library(create({}, [](const char* name) {
        return std::string_view(name) == "glUseProgram" ? reinterpret_cast<void*>(+[](GLuint) {})
                                                        : shv::headless::load_gl_function(name);
    }));
    for (shv::Mask mask = 0; mask < variant_count; ++mask) library->use(material, mask);
    shv::Mask mask = 0;
    const std::size_t before = allocations;
    for ([[maybe_unused]] auto iteration : state) {
        mask = mask + 1 == variant_count ? 0 : mask + 1;
        benchmark::DoNotOptimize(library->use(material, mask));
    }
    state.counters["allocations"] = static_cast<double>(allocations - before);
}

/// Mesa keeps a cache of its own, which would make the second compile of a text free; so each is compiled only once.
void link_variants(State& state) {
    static const std::string folder =
        std::getenv("MESA_SHADER_CACHE_DIR") + std::string("/binaries");  // NOLINT(concurrency-mt-unsafe)
    shv::Library library = create({.cache_folder = folder});
    shv::Mask mask = variant_count;
    for ([[maybe_unused]] auto iteration : state) library.use(material, mask++);
}

}  // namespace

BENCHMARK(set_bare);
BENCHMARK(set_bare_named_program);
BENCHMARK(set_query_each_time);
BENCHMARK(set_name_cache<false>)->Name("set_name_cache/short");
BENCHMARK(set_name_cache<true>)->Name("set_name_cache/long");
BENCHMARK_CAPTURE(set_handle, changed, true, false);
BENCHMARK_CAPTURE(set_handle, changed_exclusive, true, true);
BENCHMARK_CAPTURE(set_handle, unchanged, false, false);
BENCHMARK(set_held);
BENCHMARK(set_by_name<false>)->Name("set_by_name/short");
BENCHMARK(set_by_name<true>)->Name("set_by_name/long");
BENCHMARK(set_from_c);
BENCHMARK(use_without_gl);
BENCHMARK(link_variants)
    ->Name("link_cold")
    ->Iterations(28)
    ->Repetitions(1)
    ->UseRealTime()
    ->Unit(benchmark::kMicrosecond);
BENCHMARK(link_variants)
    ->Name("link_cached")
    ->Iterations(28)
    ->Repetitions(1)
    ->UseRealTime()
    ->Unit(benchmark::kMicrosecond);

int main(int argc, char** argv) try {
    std::string scratch = std::filesystem::temp_directory_path() / "shv-bench-XXXXXX";
    if (mkdtemp(scratch.data()) == nullptr) throw std::runtime_error("cannot make a temporary folder");
    setenv("MESA_SHADER_CACHE_DIR", scratch.c_str(), 1);  // NOLINT(concurrency-mt-unsafe)
    unsetenv("MESA_SHADER_CACHE_DISABLE");                // NOLINT(concurrency-mt-unsafe)
    {
        const shv::headless::GlContext context(shv::headless::Api::core, shv::headless::Device::first);
        benchmark::AddCustomContext("renderer", reinterpret_cast<const char*>(glGetString(GL_RENDERER)));
        benchmark::Initialize(&argc, argv);
        benchmark::RunSpecifiedBenchmarks();
    }
    std::error_code ignored;
    std::filesystem::remove_all(scratch, ignored);
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
