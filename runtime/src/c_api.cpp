#include "c_api.hpp"

#include "state.hpp"

namespace {

using namespace shv;

thread_local std::string last_error;

shv_variant to_c(const Variant& variant) { return {Access::program(variant), Access::linked(variant)}; }
AnyUniform from_c(shv_uniform uniform) { return {uniform.index, uniform.element}; }
Variant from_c(shv_variant variant) {
    return Access::variant(static_cast<detail::EntryTable*>(variant.program),
                           static_cast<detail::LinkedProgram*>(variant.variant));
}
Bytes from_c(shv_bytes bytes) { return {static_cast<const std::byte*>(bytes.data), bytes.size}; }

/// One without scalars, or with too many, gets a type that no define has.
Constant from_c(const shv_constant& given) {
    Constant constant;
    const bool is_sound =
        (given.floats != nullptr || given.ints != nullptr) && given.count <= constant.components.size();
    constant.type = {given.floats != nullptr ? Scalar::float_ : Scalar::int_,
                     static_cast<std::uint8_t>(is_sound ? given.count : 0)};
    constant.has_shape = false;
    for (std::size_t i = 0; i < constant.type.components(); ++i)
        constant.components[i] = given.floats != nullptr ? given.floats[i] : static_cast<double>(given.ints[i]);
    return constant;
}

template <class T>
int succeeded(const Result<T>& result) {
    if (!result) last_error = result.error();
    return result ? 1 : 0;
}

int store(const Result<Mask>& parsed, shv_mask* mask) {
    if (parsed) *mask = *parsed;
    return succeeded(parsed);
}

/// The commonest sizes take the inline path of a single value.
template <class S>
int set_scalars(shv_variant variant, shv_uniform uniform, const S* values, std::size_t count) {
    const auto set = [&](const auto& value) { return from_c(variant).set(from_c(uniform), value) ? 1 : 0; };
    const auto set_flat = [&]<std::size_t Count>(std::array<S, Count> flat) {
        std::memcpy(flat.data(), values, sizeof flat);
        return set(flat);
    };
    switch (count) {
        case 3: return set_flat(std::array<S, 3>());
        case 4: return set_flat(std::array<S, 4>());
        case 16: return set_flat(std::array<S, 16>());
        default: return set(std::span(values, count));
    }
}

}  // namespace

const char* shv_last_error() { return last_error.c_str(); }

shv_library* shv_create(shv_bytes pack, shv_loader loader, const shv_options* options) {
    Options converted;
    if (options != nullptr) {
        if (options->cache_folder != nullptr) converted.cache_folder = options->cache_folder;
        if (options->on_error != nullptr) {
            converted.on_error = [given = *options](std::string_view message) {
                given.on_error(std::string(message).c_str(), given.user);
            };
        }
        converted.exclusive_binding = options->exclusive_binding != 0;
        for (const shv_define& define : std::span(options->defines, options->define_count))
            converted.defines.push_back({define.name, define.value});
        for (const shv_constant& constant : std::span(options->constants, options->constant_count))
            converted.defines.push_back({constant.name, from_c(constant)});
    }
    auto library = Library::create(from_c(pack), loader, std::move(converted));
    return succeeded(library) != 0 ? new shv_library{std::move(*library), {}} : nullptr;
}

void shv_destroy(shv_library* library) { delete library; }

shv_variant shv_use(shv_library* library, shv_program program, shv_mask mask) {
    return to_c(library->library.use(from_c(program), mask));
}
shv_variant shv_try_use(shv_library* library, shv_program program, shv_mask mask) {
    return to_c(library->library.try_use(from_c(program), mask));
}
shv_variant shv_use_uber(shv_library* library, shv_program program, shv_mask mask) {
    return to_c(library->library.use_uber(from_c(program), mask));
}
shv_variant shv_find(shv_library* library, shv_program program, shv_mask mask) {
    return to_c(library->library.find(from_c(program), mask));
}
shv_variant shv_prepare(shv_library* library, shv_program program, shv_mask mask) {
    return to_c(library->library.prepare(from_c(program), mask));
}

const char* shv_error(shv_variant variant) { return from_c(variant) ? nullptr : from_c(variant).error().c_str(); }
int shv_pending(shv_variant variant) { return from_c(variant).pending() ? 1 : 0; }
int shv_is_uber(shv_variant variant) { return from_c(variant).is_uber() ? 1 : 0; }
uint32_t shv_id(shv_variant variant) { return from_c(variant).id(); }
unsigned shv_gl_name(shv_variant variant) { return from_c(variant).gl_name(); }

int shv_set_float(shv_variant variant, shv_uniform uniform, float value) {
    return from_c(variant).set(from_c(uniform), value) ? 1 : 0;
}
int shv_set_int(shv_variant variant, shv_uniform uniform, int32_t value) {
    return from_c(variant).set(from_c(uniform), value) ? 1 : 0;
}
int shv_set_floats(shv_variant variant, shv_uniform uniform, const float* values, size_t count) {
    return set_scalars(variant, uniform, values, count);
}
int shv_set_ints(shv_variant variant, shv_uniform uniform, const int32_t* values, size_t count) {
    return set_scalars(variant, uniform, values, count);
}
int shv_set_uints(shv_variant variant, shv_uniform uniform, const uint32_t* values, size_t count) {
    return set_scalars(variant, uniform, values, count);
}
int shv_set_doubles(shv_variant variant, shv_uniform uniform, const double* values, size_t count) {
    return set_scalars(variant, uniform, values, count);
}

shv_program shv_program_named(shv_library* library, const char* name) {
    const Program program = library->library.program(name);
    return {program.index, program.interface_id};
}

shv_uniform shv_uniform_named(shv_library* library, const char* name) {
    const AnyUniform uniform = library->library.uniform(name);
    return {uniform.index, uniform.element};
}

int shv_parse_mask(const shv_library* library, const char* text, shv_mask* mask) {
    return store(library->library.mask(text), mask);
}

int shv_parse_program_mask(const shv_library* library, shv_program program, const char* text, shv_mask* mask) {
    return store(library->library.mask(from_c(program), text), mask);
}

int shv_has(shv_variant variant, shv_uniform uniform) { return from_c(variant).has(from_c(uniform)) ? 1 : 0; }
int shv_unit(shv_variant variant, shv_uniform sampler) { return from_c(variant).unit(from_c(sampler)); }
int shv_attribute(shv_variant variant, const char* name) { return from_c(variant).attribute(name); }
int shv_output(shv_variant variant, const char* name) { return from_c(variant).output(name); }
int shv_offset(shv_variant variant, const char* block, const char* member) {
    return from_c(variant).offset(block, member);
}

int shv_block_binding(shv_variant variant, const char* block) {
    const auto info = from_c(variant).block(block);
    return info ? static_cast<int>(info->binding) : -1;
}

int shv_block_size(shv_variant variant, const char* block) {
    const auto info = from_c(variant).block(block);
    return info ? static_cast<int>(info->size) : -1;
}

const char* shv_target(shv_library* library, shv_program program) {
    return (library->text = library->library.target(from_c(program))).c_str();
}
const char* shv_recorded(shv_library* library) { return (library->text = library->library.recorded()).c_str(); }
void shv_queue_warm_up(shv_library* library, const char* recorded) { library->library.queue_warm_up(recorded); }
size_t shv_warm_up(shv_library* library, uint32_t budget_microseconds) {
    return library->library.warm_up(std::chrono::microseconds(budget_microseconds));
}

int shv_reload(shv_library* library, shv_bytes pack) { return succeeded(library->library.reload(from_c(pack))); }
void shv_context_lost(shv_library* library) { library->library.context_lost(); }
