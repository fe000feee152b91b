#include "c_api.hpp"

#include "state.hpp"

namespace {

using namespace shv;

thread_local std::string last_error;

shv_variant to_c(const Values& values) { return {Access::program(values), Access::ticket(values)}; }
AnyUniform from_c(shv_uniform uniform) { return {uniform.index, uniform.element, uniform.interface_id}; }
Variant from_c(shv_variant variant) { return Access::variant(variant.program, variant.ticket); }
Bytes from_c(shv_bytes bytes) {
    return {static_cast<const std::byte*>(bytes.data), bytes.data != nullptr ? bytes.size : 0};
}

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
    if (parsed && mask != nullptr) *mask = *parsed;
    return succeeded(parsed);
}

constexpr const char* null_variant = "the variant handle is all zero";
bool is_given(shv_variant variant) { return shv::is_given(variant.program, null_variant); }

template <class S>
int set_scalars(shv_variant variant, shv_uniform uniform, const S* values, std::size_t count) {
    if (!is_given(variant) || (count != 0 && !shv::is_given(values, "the values are null"))) return 0;
    constexpr auto scalar = static_cast<std::uint32_t>(ValueTraits<S>::type.scalar);
    if (sizeof(S) == 4 && shv_detail_try(variant, uniform, scalar, values, count) != 0) return 1;
    return from_c(variant).set(from_c(uniform), std::span(values, count)) ? 1 : 0;
}

}  // namespace

[[gnu::cold]] bool shv::refuse(const char* why) {
    last_error = why;
    return false;
}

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
        for (const shv_define& define : elements(options->defines, options->define_count))
            converted.defines.push_back({std::string(text_of(define.name)), define.value});
        for (const shv_constant& constant : elements(options->constants, options->constant_count))
            converted.defines.push_back({std::string(text_of(constant.name)), from_c(constant)});
    }
    auto library = Library::create(from_c(pack), loader, std::move(converted));
    return succeeded(library) != 0 ? new shv_library{std::move(*library), {}} : nullptr;
}

void shv_destroy(shv_library* library) { delete library; }

shv_values(shv_hold)(shv_library* library, shv_program program) {
    return is_given(library) ? to_c(library->library.hold(from_c(program))) : shv_values{};
}
shv_variant shv_use(shv_library* library, shv_program program, shv_mask mask) {
    return is_given(library) ? to_c(library->library.use(from_c(program), mask)) : shv_variant{};
}
shv_variant shv_try_use(shv_library* library, shv_program program, shv_mask mask) {
    return is_given(library) ? to_c(library->library.try_use(from_c(program), mask)) : shv_variant{};
}
shv_variant shv_use_uber(shv_library* library, shv_program program, shv_mask mask) {
    return is_given(library) ? to_c(library->library.use_uber(from_c(program), mask)) : shv_variant{};
}
shv_variant shv_find(shv_library* library, shv_program program, shv_mask mask) {
    return is_given(library) ? to_c(library->library.find(from_c(program), mask)) : shv_variant{};
}
shv_variant shv_prepare(shv_library* library, shv_program program, shv_mask mask) {
    return is_given(library) ? to_c(library->library.prepare(from_c(program), mask)) : shv_variant{};
}

const char* shv_error(shv_variant variant) {
    return !is_given(variant) ? null_variant : from_c(variant) ? nullptr : from_c(variant).error().c_str();
}
int shv_pending(shv_variant variant) { return is_given(variant) && from_c(variant).pending() ? 1 : 0; }
int shv_is_uber(shv_variant variant) { return is_given(variant) && from_c(variant).is_uber() ? 1 : 0; }
uint32_t shv_id(shv_variant variant) { return is_given(variant) ? from_c(variant).id() : 0; }
unsigned shv_gl_name(shv_variant variant) { return is_given(variant) ? from_c(variant).gl_name() : 0; }

// The parentheses keep the header's macros out.
int(shv_set_float)(shv_variant variant, shv_uniform uniform, float value) {
    return set_scalars(variant, uniform, &value, 1);
}
int(shv_set_int)(shv_variant variant, shv_uniform uniform, int32_t value) {
    return set_scalars(variant, uniform, &value, 1);
}
int(shv_set_floats)(shv_variant variant, shv_uniform uniform, const float* values, size_t count) {
    return set_scalars(variant, uniform, values, count);
}
int(shv_set_ints)(shv_variant variant, shv_uniform uniform, const int32_t* values, size_t count) {
    return set_scalars(variant, uniform, values, count);
}
int shv_set_uints(shv_variant variant, shv_uniform uniform, const uint32_t* values, size_t count) {
    return set_scalars(variant, uniform, values, count);
}
int shv_set_doubles(shv_variant variant, shv_uniform uniform, const double* values, size_t count) {
    return set_scalars(variant, uniform, values, count);
}

shv_program shv_program_named(shv_library* library, const char* name) {
    const Program program = is_given(library) ? library->library.program(text_of(name)) : Program();
    return {program.index, program.interface_id};
}

shv_uniform shv_uniform_named(shv_library* library, const char* name) {
    const AnyUniform uniform = is_given(library) ? library->library.uniform(text_of(name)) : AnyUniform();
    return {uniform.index, uniform.element, uniform.interface_id};
}

int shv_parse_mask(const shv_library* library, const char* text, shv_mask* mask) {
    return is_given(library) ? store(library->library.mask(text_of(text)), mask) : 0;
}

int shv_parse_program_mask(const shv_library* library, shv_program program, const char* text, shv_mask* mask) {
    return is_given(library) ? store(library->library.mask(from_c(program), text_of(text)), mask) : 0;
}

int shv_has(shv_variant variant, shv_uniform uniform) {
    return is_given(variant) && from_c(variant).has(from_c(uniform)) ? 1 : 0;
}
int shv_unit(shv_variant variant, shv_uniform sampler) {
    return is_given(variant) ? from_c(variant).unit(from_c(sampler)) : -1;
}
int shv_attribute(shv_variant variant, const char* name) {
    return is_given(variant) ? from_c(variant).attribute(text_of(name)) : -1;
}
int shv_output(shv_variant variant, const char* name) {
    return is_given(variant) ? from_c(variant).output(text_of(name)) : -1;
}
int shv_offset(shv_variant variant, const char* block, const char* member) {
    return is_given(variant) ? from_c(variant).offset(text_of(block), text_of(member)) : -1;
}

int shv_block_binding(shv_variant variant, const char* block) {
    const auto info = is_given(variant) ? from_c(variant).block(text_of(block)) : std::nullopt;
    return info ? static_cast<int>(info->binding) : -1;
}

int shv_block_size(shv_variant variant, const char* block) {
    const auto info = is_given(variant) ? from_c(variant).block(text_of(block)) : std::nullopt;
    return info ? static_cast<int>(info->size) : -1;
}

const char* shv_target(shv_library* library, shv_program program) {
    return is_given(library) ? (library->text = library->library.target(from_c(program))).c_str() : "";
}
const char* shv_recorded(shv_library* library) {
    return is_given(library) ? (library->text = library->library.recorded()).c_str() : "";
}
void shv_queue_warm_up(shv_library* library, const char* recorded) {
    if (is_given(library)) library->library.queue_warm_up(text_of(recorded));
}
size_t shv_warm_up(shv_library* library, uint32_t budget_microseconds) {
    return shv_warm_up_with(library, budget_microseconds, nullptr, nullptr);
}
size_t shv_warm_up_with(shv_library* library, uint32_t budget_microseconds, shv_warm_up_draw draw, void* user) {
    Library::WarmUpDraw adapted;
    if (draw != nullptr) {
        adapted = [=](Program program, Mask mask, const Variant& variant) {
            draw({program.index, program.interface_id}, mask, to_c(variant), user);
        };
    }
    return is_given(library) ? library->library.warm_up(std::chrono::microseconds(budget_microseconds), adapted) : 0;
}

int shv_reload(shv_library* library, shv_bytes pack) {
    return is_given(library) ? succeeded(library->library.reload(from_c(pack))) : 0;
}
void shv_context_lost(shv_library* library) {
    if (is_given(library)) library->library.context_lost();
}
