// The few GL functions that the runtime calls, loaded through the game's loader and kept for each Library.
#pragma once

#include <cstdint>
#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "shv/types.hpp"

#ifdef _WIN32
#define SHV_GL_CALL __stdcall
#else
#define SHV_GL_CALL
#endif

namespace shv::detail {

namespace gl {
using Name = unsigned;
using Enum = unsigned;
constexpr Enum vendor = 0x1F00;
constexpr Enum renderer = 0x1F01;
constexpr Enum version = 0x1F02;
constexpr Enum extensions = 0x1F03;
constexpr Enum num_extensions = 0x821D;
constexpr Enum context_profile_mask = 0x9126;
constexpr Enum compile_status = 0x8B81;
constexpr Enum link_status = 0x8B82;
constexpr Enum info_log_length = 0x8B84;
constexpr Enum current_program = 0x8B8D;
constexpr Enum max_combined_texture_image_units = 0x8B4D;
constexpr Enum max_image_units = 0x8F38;
constexpr Enum completion_status = 0x91B1;
constexpr Enum program_binary_retrievable_hint = 0x8257;
constexpr Enum program_binary_length = 0x8741;
constexpr Enum num_program_binary_formats = 0x87FE;
constexpr Enum program_binary_formats = 0x87FF;
constexpr Enum shader_storage_block = 0x92E6;
constexpr Name invalid_index = 0xFFFFFFFF;
/// In the order of pack::Stage.
constexpr std::array<Enum, 6> shader_types{0x8B31, 0x8E88, 0x8E87, 0x8DD9, 0x8B30, 0x91B9};
}  // namespace gl

/// The glUniform* function for one type, and its glProgramUniform* twin where the driver has one.
struct Uploader {
    void* to_bound = nullptr;
    void* to_named = nullptr;
    bool is_matrix = false;

    void operator()(int location, int count, const void* data) const {
        if (is_matrix)
            return reinterpret_cast<void(SHV_GL_CALL*)(int, int, unsigned char, const void*)>(to_bound)(location, count,
                                                                                                        0, data);
        reinterpret_cast<void(SHV_GL_CALL*)(int, int, const void*)>(to_bound)(location, count, data);
    }

    void operator()(gl::Name program, int location, int count, const void* data) const {
        if (is_matrix)
            return reinterpret_cast<void(SHV_GL_CALL*)(gl::Name, int, int, unsigned char, const void*)>(to_named)(
                program, location, count, 0, data);
        reinterpret_cast<void(SHV_GL_CALL*)(gl::Name, int, int, const void*)>(to_named)(program, location, count, data);
    }
};

struct Gl {
    using Loader = std::function<void*(const char*)>;

    /// Returns why the current context is of no use, or an empty string.
    std::string load(Loader with);

    [[nodiscard]] bool at_least(int desktop, int embedded) const { return version >= (es ? embedded : desktop); }
    /// All of a list separated by spaces.
    [[nodiscard]] bool has_extensions(std::string_view names) const;
    [[nodiscard]] Uploader uploader(Type type);
    [[nodiscard]] int integer(gl::Enum what) const {
        int number = 0;
        GetIntegerv(what, &number);
        return number;
    }

    /// For the functions that are rarely needed, which are looked up when they are.
    template <class Result = void, class... Arguments>
    Result call(const char* name, Arguments... arguments) const {
        return reinterpret_cast<Result(SHV_GL_CALL*)(Arguments...)>(loader(name))(arguments...);
    }

    /// Runs `action` with `program` bound, and then binds again whatever was.
    template <class Action>
    void with_bound(gl::Name program, const Action& action) const {
        const auto previous = static_cast<gl::Name>(integer(gl::current_program));
        if (previous == program) return action();
        UseProgram(program);
        action();
        UseProgram(previous);
    }

    Loader loader;
    std::vector<std::pair<Type, Uploader>> uploaders;  ///< those that have been looked up
    bool es = false;
    bool is_web = false;
    bool is_core = false;
    int version = 0;  ///< 310 for 3.1
    std::string identity;
    std::string extensions;  ///< with a space before and after each
    bool names_programs = false;
    bool compiles_in_parallel = false;

    const char*(SHV_GL_CALL* GetString)(gl::Enum) = nullptr;
    const char*(SHV_GL_CALL* GetStringi)(gl::Enum, unsigned) = nullptr;
    void(SHV_GL_CALL* GetIntegerv)(gl::Enum, int*) = nullptr;
    gl::Name(SHV_GL_CALL* CreateShader)(gl::Enum) = nullptr;
    void(SHV_GL_CALL* ShaderSource)(gl::Name, int, const char* const*, const int*) = nullptr;
    void(SHV_GL_CALL* CompileShader)(gl::Name) = nullptr;
    void(SHV_GL_CALL* GetShaderiv)(gl::Name, gl::Enum, int*) = nullptr;
    void(SHV_GL_CALL* GetShaderInfoLog)(gl::Name, int, int*, char*) = nullptr;
    void(SHV_GL_CALL* DeleteShader)(gl::Name) = nullptr;
    gl::Name(SHV_GL_CALL* CreateProgram)() = nullptr;
    void(SHV_GL_CALL* AttachShader)(gl::Name, gl::Name) = nullptr;
    void(SHV_GL_CALL* DetachShader)(gl::Name, gl::Name) = nullptr;
    void(SHV_GL_CALL* BindAttribLocation)(gl::Name, unsigned, const char*) = nullptr;
    void(SHV_GL_CALL* LinkProgram)(gl::Name) = nullptr;
    void(SHV_GL_CALL* GetProgramiv)(gl::Name, gl::Enum, int*) = nullptr;
    void(SHV_GL_CALL* GetProgramInfoLog)(gl::Name, int, int*, char*) = nullptr;
    void(SHV_GL_CALL* UseProgram)(gl::Name) = nullptr;
    void(SHV_GL_CALL* DeleteProgram)(gl::Name) = nullptr;
    int(SHV_GL_CALL* GetUniformLocation)(gl::Name, const char*) = nullptr;

    // Null where the context lacks them.
    void(SHV_GL_CALL* BindFragDataLocation)(gl::Name, unsigned, const char*) = nullptr;
    unsigned(SHV_GL_CALL* GetUniformBlockIndex)(gl::Name, const char*) = nullptr;
    void(SHV_GL_CALL* UniformBlockBinding)(gl::Name, unsigned, unsigned) = nullptr;
    unsigned(SHV_GL_CALL* GetProgramResourceIndex)(gl::Name, gl::Enum, const char*) = nullptr;
    void(SHV_GL_CALL* ShaderStorageBlockBinding)(gl::Name, unsigned, unsigned) = nullptr;
    void(SHV_GL_CALL* ProgramParameteri)(gl::Name, gl::Enum, int) = nullptr;
    void(SHV_GL_CALL* GetProgramBinary)(gl::Name, int, int*, gl::Enum*, void*) = nullptr;
    void(SHV_GL_CALL* ProgramBinary)(gl::Name, gl::Enum, const void*, int) = nullptr;
};

}  // namespace shv::detail
