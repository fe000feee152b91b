#include "back/export/cross.hpp"

#include <spirv_glsl.hpp>
#include <spirv_parser.hpp>
#include <spirv_reflect.hpp>

#include "base/support/json.hpp"

namespace shv::tool {

Converted to_dialect(Spirv module, Version version, bool keeps_initializers, const Renames& source_names) try {
    spirv_cross::Parser parser(std::move(module));
    parser.parse();
    std::map<std::uint32_t, std::string> names;
    parser.get_parsed_ir().for_each_typed_id<spirv_cross::SPIRVariable>(
        [&](std::uint32_t id, spirv_cross::SPIRVariable& variable) {
            if (variable.storage == spv::StorageClassUniformConstant && !keeps_initializers) variable.initializer = 0;
            if (variable.storage == spv::StorageClassUniformConstant || variable.storage == spv::StorageClassInput)
                names[id] = parser.get_parsed_ir().get_name(id);
        });
    spirv_cross::CompilerGLSL compiler(std::move(parser.get_parsed_ir()));
    spirv_cross::CompilerGLSL::Options options;
    options.version = static_cast<std::uint32_t>(version.number);
    options.es = version.es;
    options.enable_420pack_extension = false;
    options.fragment.default_float_precision = spirv_cross::CompilerGLSL::Options::Highp;
    compiler.set_common_options(options);
    std::string text = compiler.compile();
    Json renamed;
    for (auto [id, name] : names) {
        if (const auto source = source_names.find(name); source != source_names.end()) name = source->second;
        if (!name.starts_with("gl_") && compiler.get_name(id) != name)
            renamed["gl_names"][name] = compiler.get_name(id);
    }
    return {std::move(text), renamed.empty() ? "" : to_text(renamed)};
} catch (const spirv_cross::CompilerError& error) {
    throw Fatal({}, error.what());
}

std::string describe_descriptors(Spirv module) try {
    return spirv_cross::CompilerReflection(std::move(module)).compile();
} catch (const spirv_cross::CompilerError& error) {
    throw Fatal({}, error.what());
}

}  // namespace shv::tool
