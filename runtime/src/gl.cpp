#include "gl.hpp"

#include <algorithm>

namespace shv::detail {
namespace {

std::string_view or_empty(const char* text) { return text != nullptr ? text : ""; }

}  // namespace

std::string Gl::load(Loader with) {
    *this = {};
    loader = std::move(with);
    const char* missing = nullptr;
    const auto need = [&]<class Function>(Function& function, const char* name) {
        function = reinterpret_cast<Function>(loader(name));
        if (function == nullptr && missing == nullptr) missing = name;
    };
    const auto lacking = [&] { return missing != nullptr ? std::string("the loader does not find ") + missing : ""; };
    // NOLINTNEXTLINE(*-macro-usage)
#define SHV_NEED(function) need(function, "gl" #function)
    SHV_NEED(GetString);
    SHV_NEED(GetIntegerv);
    if (missing != nullptr) return lacking();
    const std::string_view reported = or_empty(GetString(gl::version));
    const std::size_t dot = reported.find('.');
    if (dot == 0 || dot == std::string_view::npos || dot + 1 == reported.size()) return "no GL context is current";
    es = reported.starts_with("OpenGL ES");
    is_web = reported.find("WebGL") != std::string_view::npos;
    version = (reported[dot - 1] - '0') * 100 + (reported[dot + 1] - '0') * 10;
    if (version < 200) return "shaders need OpenGL 2.0 or OpenGL ES 2.0, and the context is " + std::string(reported);
    identity.append(or_empty(GetString(gl::vendor)))
        .append("\n")
        .append(or_empty(GetString(gl::renderer)))
        .append("\n")
        .append(reported);

    extensions = " ";
    if (version >= 300) SHV_NEED(GetStringi);
    if (GetStringi != nullptr) {
        int count = 0;
        GetIntegerv(gl::num_extensions, &count);
        for (int i = 0; i < count; ++i)
            extensions.append(or_empty(GetStringi(gl::extensions, static_cast<unsigned>(i)))).append(" ");
    } else if (version < 300) {
        extensions.append(or_empty(GetString(gl::extensions))).append(" ");
    }
    int profile = 0;
    if (!es && version >= 320) GetIntegerv(gl::context_profile_mask, &profile);
    is_core = (profile & 1) != 0;
    names_programs = at_least(410, 310) || has_extensions("GL_ARB_separate_shader_objects");
    compiles_in_parallel =
        has_extensions("GL_KHR_parallel_shader_compile") || has_extensions("GL_ARB_parallel_shader_compile");

    SHV_NEED(CreateShader);
    SHV_NEED(ShaderSource);
    SHV_NEED(CompileShader);
    SHV_NEED(GetShaderiv);
    SHV_NEED(GetShaderInfoLog);
    SHV_NEED(DeleteShader);
    SHV_NEED(CreateProgram);
    SHV_NEED(AttachShader);
    SHV_NEED(DetachShader);
    SHV_NEED(BindAttribLocation);
    SHV_NEED(LinkProgram);
    SHV_NEED(GetProgramiv);
    SHV_NEED(GetProgramInfoLog);
    SHV_NEED(UseProgram);
    SHV_NEED(DeleteProgram);
    SHV_NEED(GetUniformLocation);
    std::string error = lacking();

    // A loader may return a pointer for any name, so the version and extensions decide what is there.
    if (!es && version >= 300) SHV_NEED(BindFragDataLocation);
    if (at_least(310, 300) || has_extensions("GL_ARB_uniform_buffer_object")) {
        SHV_NEED(GetUniformBlockIndex);
        SHV_NEED(UniformBlockBinding);
    }
    if (!es && (version >= 430 || has_extensions("GL_ARB_shader_storage_buffer_object"))) {
        SHV_NEED(GetProgramResourceIndex);
        SHV_NEED(ShaderStorageBlockBinding);
    }
    if (at_least(410, 300) || has_extensions("GL_ARB_get_program_binary")) {
        SHV_NEED(ProgramParameteri);
        SHV_NEED(GetProgramBinary);
        SHV_NEED(ProgramBinary);
    }
#undef SHV_NEED
    return error;
}

bool Gl::has_extensions(std::string_view names) const {
    while (!names.empty()) {
        const std::string_view name = names.substr(0, names.find(' '));
        std::size_t at = extensions.find(name);
        while (at != std::string::npos && (extensions[at - 1] != ' ' || extensions[at + name.size()] != ' '))
            at = extensions.find(name, at + 1);
        if (at == std::string::npos) return false;
        names.remove_prefix(std::min(name.size() + 1, names.size()));
    }
    return true;
}

Uploader Gl::uploader(Type type) {
    for (const auto& [known, functions] : uploaders) {
        if (known == type) return functions;
    }
    std::string name = "Uniform";
    if (type.columns > 1) name.append("Matrix").push_back(static_cast<char>('0' + type.columns));
    if (type.columns > 1 && type.rows != type.columns) name += 'x';
    if (type.rows != type.columns || type.columns == 1) name += static_cast<char>('0' + type.rows);
    name += type.scalar == Scalar::float_    ? "fv"
            : type.scalar == Scalar::double_ ? "dv"
            : type.scalar == Scalar::uint_   ? "uiv"
                                             : "iv";
    const Uploader found{loader(("gl" + name).c_str()), names_programs ? loader(("glProgram" + name).c_str()) : nullptr,
                         type.columns > 1};
    return uploaders.emplace_back(type, found).second;
}

}  // namespace shv::detail
