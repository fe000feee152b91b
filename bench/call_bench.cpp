// call_bench PACK PROGRAM: each call of the runtime on any pack, from C++ and then from C, for the variant with mask 0.
#include <fstream>
#include <iterator>

#include <benchmark/benchmark.h>

#include "headless/gl_context.hpp"
#include "shv/pack_reader.hpp"
#include "shv/shv.h"
#include "shv/shv.hpp"

namespace {

template <class FromCpp, class FromC>
void add(const char* name, FromCpp from_cpp, FromC from_c) {
    const auto add_one = [&](auto call) {
        benchmark::RegisterBenchmark(name, [call](benchmark::State& state) {
            for ([[maybe_unused]] auto iteration : state) benchmark::DoNotOptimize(call());
        });
    };
    add_one(from_cpp);
    add_one(from_c);
}

/// The last of each kind that the variant has, which a search finds last. "none" where it has none.
struct Names {
    std::string uniform = "none";
    std::string attribute = "none";
    std::string block = "none";
    std::string member = "none";

    Names(shv::Bytes bytes, const char* program) {
        shv::pack::Reader reader;
        if (!reader.open(bytes).empty() || !reader.find_program(program))
            throw std::runtime_error("no such pack or program");
        const shv::pack::Edition edition = reader.edition(*reader.find_program(program));
        reader.for_each(edition.uniforms, 0, [&](const auto& each) { uniform = reader.uniform_name(each.name); });
        reader.for_each(edition.attributes, 0, [&](const auto& each) { attribute = reader[each.name]; });
        reader.for_each(edition.blocks, 0, [&](const auto& each) {
            block = reader[each.name];
            reader.for_each(each.members, 0, [&](const auto& inner) { member = reader[inner.name]; });
        });
    }
};

void run(shv::Bytes pack, const char* name) {
    const Names names(pack, name);
    const shv_bytes c_pack{pack.data(), pack.size()};
    const auto load = shv::headless::load_gl_function;
    auto library = shv::Library::create(pack, load, {.on_error = [](std::string_view) {}});
    const shv_options quiet{nullptr, [](const char*, void*) {}, nullptr, 0, nullptr, 0, nullptr, 0};
    shv_library* c_library = shv_create(c_pack, load, &quiet);
    const shv::Program program = library->program(name);
    const shv_program c_program = shv_program_named(c_library, name);
    const shv::Variant variant = library->use(program, 0);
    const shv_variant c_variant = shv_use(c_library, c_program, 0);
    if (!variant) throw std::runtime_error(variant.error());
    const shv::AnyUniform uniform = library->uniform(names.uniform);
    const shv_uniform c_uniform = shv_uniform_named(c_library, names.uniform.c_str());

    add(
        "create", [&] { return static_cast<bool>(shv::Library::create(pack, load)); },
        [&] { return shv_destroy(shv_create(c_pack, load, nullptr)), 0; });
    add(
        "use", [&] { return library->use(program, 0); }, [&] { return shv_use(c_library, c_program, 0); });
    add(
        "try_use", [&] { return library->try_use(program, 0); }, [&] { return shv_try_use(c_library, c_program, 0); });
    add(
        "find", [&] { return library->find(program, 0); }, [&] { return shv_find(c_library, c_program, 0); });
    add(
        "prepare", [&] { return library->prepare(program, 0); }, [&] { return shv_prepare(c_library, c_program, 0); });
    add(
        "program", [&] { return library->program(name); }, [&] { return shv_program_named(c_library, name); });
    add(
        "uniform", [&] { return library->uniform(names.uniform); },
        [&] { return shv_uniform_named(c_library, names.uniform.c_str()); });
    add(
        "has", [&] { return variant.has(uniform); }, [&] { return shv_has(c_variant, c_uniform); });
    add(
        "unit", [&] { return variant.unit(uniform); }, [&] { return shv_unit(c_variant, c_uniform); });
    add(
        "attribute", [&] { return variant.attribute(names.attribute); },
        [&] { return shv_attribute(c_variant, names.attribute.c_str()); });
    add(
        "block", [&] { return variant.block(names.block); },
        [&] { return shv_block_size(c_variant, names.block.c_str()); });
    add(
        "offset", [&] { return variant.offset(names.block, names.member); },
        [&] { return shv_offset(c_variant, names.block.c_str(), names.member.c_str()); });
    add(
        "recorded", [&] { return library->recorded(); }, [&] { return shv_recorded(c_library); });
    add(
        "reload", [&] { return *library->reload(pack); }, [&] { return shv_reload(c_library, c_pack); });
    benchmark::RunSpecifiedBenchmarks();
    shv_destroy(c_library);
}

}  // namespace

int main(int argc, char** argv) try {
    benchmark::Initialize(&argc, argv);
    if (argc != 3) throw std::runtime_error("usage: call_bench PACK PROGRAM");
    std::ifstream file(argv[1], std::ios::binary);
    const std::vector<char> bytes(std::istreambuf_iterator<char>(file), {});
    const shv::headless::GlContext context(shv::headless::Api::core, shv::headless::Device::first);
    run(std::as_bytes(std::span(bytes)), argv[2]);
    return 0;
} catch (const std::exception& error) {
    std::fprintf(stderr, "%s\n", error.what());
    return 1;
}
