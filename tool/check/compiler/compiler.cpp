#include "check/compiler/compiler.hpp"

#include <deque>

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include "check/compiler/messages.hpp"

namespace shv::tool {
namespace {

EShLanguage language_of(Stage stage) {
    constexpr std::array languages{EShLangVertex,   EShLangTessControl, EShLangTessEvaluation,
                                   EShLangGeometry, EShLangFragment,    EShLangCompute};
    return languages[static_cast<std::size_t>(stage)];
}

void start_glslang() { [[maybe_unused]] static const bool started = glslang::InitializeProcess(); }

bool parse(glslang::TShader& shader, const ShaderSource& source, unsigned rules = EShMsgDefault) {
    const char* text = source.text.data();
    const int length = static_cast<int>(source.text.size());
    shader.setStringsWithLengths(&text, &length, 1);
    shader.setPreamble(source.preamble.c_str());
    const auto messages =
        static_cast<EShMessages>(rules | EShMsgSuppressWarnings | (source.check_all_calls ? EShMsgAST : EShMsgDefault));
    return shader.parse(GetDefaultResources(), source.version.stated ? 110 : source.version.number, false, messages);
}

}  // namespace

void prepare_compiler(Version version) {
    compile({Stage::vertex, version,
             concat("#version ", version.name(), version.compatibility ? " compatibility" : "", '\n')});
}

std::optional<CompileError> compile(const ShaderSource& source) {
    start_glslang();
    glslang::TShader shader(language_of(source.stage));
    if (parse(shader, source)) return {};
    return first_error(shader.getInfoLog(), 0);
}

std::optional<CompileError> compile_and_link(std::span<const ShaderSource> sources, std::vector<Spirv>* modules) {
    start_glslang();
    std::deque<glslang::TShader> shaders;
    for (const ShaderSource& source : sources) {
        glslang::TShader& shader = shaders.emplace_back(language_of(source.stage));
        if (!parse(shader, source)) return first_error(shader.getInfoLog(), shaders.size() - 1);
        if (auto error =
                source.check_all_calls ? call_without_body(shader.getInfoDebugLog(), shaders.size() - 1) : std::nullopt)
            return error;
    }
    glslang::TProgram program;
    for (glslang::TShader& shader : shaders) program.addShader(&shader);
    if (!program.link(EShMsgSuppressWarnings)) {
        return first_error(program.getInfoLog(), sources.size() == 1 ? std::optional<std::size_t>(0) : std::nullopt);
    }
    for (std::size_t i = 0; modules != nullptr && i < sources.size(); ++i) {
        Spirv& module = modules->emplace_back();
        glslang::GlslangToSpv(*program.getIntermediate(language_of(sources[i].stage)), module);
        // Without a SPIR-V target glslang writes version 0, which SPIRV-Cross refuses.
        if (module.size() > 1) module[1] = 0x00010000;
    }
    return {};
}

std::optional<CompileError> compile_to_spirv(const ShaderSource& source, bool for_vulkan, Spirv& module) {
    start_glslang();
    const EShLanguage language = language_of(source.stage);
    const glslang::EShClient client = for_vulkan ? glslang::EShClientVulkan : glslang::EShClientOpenGL;
    const unsigned rules = EShMsgSpvRules | (for_vulkan ? EShMsgVulkanRules : EShMsgDefault);
    glslang::TShader shader(language);
    shader.setEnvInput(glslang::EShSourceGlsl, language, client, 100);
    shader.setEnvClient(client, for_vulkan ? glslang::EShTargetVulkan_1_0 : glslang::EShTargetOpenGL_450);
    shader.setEnvTarget(glslang::EShTargetSpv, glslang::EShTargetSpv_1_0);
    if (for_vulkan) shader.setEnvInputVulkanRulesRelaxed();
    // Without mapIO these only stop the parser from asking for numbers.
    shader.setAutoMapLocations(true);
    shader.setAutoMapBindings(true);
    if (!parse(shader, source, rules)) return first_error(shader.getInfoLog(), 0);
    glslang::TProgram program;
    program.addShader(&shader);
    if (!program.link(static_cast<EShMessages>(rules | EShMsgSuppressWarnings)))
        return first_error(program.getInfoLog(), 0);
    glslang::GlslangToSpv(*program.getIntermediate(language), module);
    return {};
}

std::string compiler_version() {
    const glslang::Version version = glslang::GetVersion();
    return concat("glslang ", version.major, '.', version.minor, '.', version.patch);
}

}  // namespace shv::tool
