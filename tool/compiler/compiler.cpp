#include "compiler/compiler.hpp"

#include <deque>
#include <map>
#include <mutex>

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <glslang/SPIRV/GlslangToSpv.h>

#include "compiler/messages.hpp"

namespace shv::tool {
namespace {

EShLanguage language_of(Stage stage) {
    constexpr std::array languages{EShLangVertex,   EShLangTessControl, EShLangTessEvaluation,
                                   EShLangGeometry, EShLangFragment,    EShLangCompute};
    return languages[static_cast<std::size_t>(stage)];
}

void start_glslang() { [[maybe_unused]] static const bool started = glslang::InitializeProcess(); }

bool parse(glslang::TShader& shader, const ShaderSource& source, EShMessages messages = EShMsgSuppressWarnings) {
    const char* text = source.text.data();
    const int length = static_cast<int>(source.text.size());
    shader.setStringsWithLengths(&text, &length, 1);
    return shader.parse(GetDefaultResources(), source.version.stated ? 110 : source.version.number, false, messages);
}

ShaderSource empty_shader(Version version, Stage stage) {
    const std::string line = concat("#version ", version.name(), version.compatibility ? " compatibility" : "");
    return {stage, version, concat(line, "\nvoid main() {}\n")};
}

/// Reads lines such as "min3:  global float min3( in float , ...) <GL_AMD_shader_trinary_minmax,>".
std::vector<BuiltinFunction> read_symbol_table(std::string_view dump) {
    std::map<std::string_view, std::vector<std::string>> found;
    for (const std::string_view line : split(dump, '\n')) {
        const std::string_view name = line.substr(0, line.find(':'));
        if (!is_identifier(name) || !contains(line, concat(" ", name, "("))) continue;
        const auto [entry, is_new] = found.try_emplace(name);
        const std::size_t open = line.rfind(" <");
        if (!line.ends_with(",>") || (!is_new && entry->second.empty())) {
            entry->second.clear();
            continue;
        }
        for (const std::string_view extension : split(line.substr(open + 2, line.size() - open - 4), ',')) {
            if (std::ranges::find(entry->second, extension) == entry->second.end()) entry->second.emplace_back(extension);
        }
    }
    std::vector<BuiltinFunction> functions;
    functions.reserve(found.size());
    for (auto& [name, extensions] : found) functions.push_back({std::string(name), std::move(extensions)});
    return functions;
}

}  // namespace

void prepare_compiler(Version version) { compile(empty_shader(version, Stage::vertex)); }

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

const std::vector<BuiltinFunction>& builtin_functions(Version version, Stage stage) {
    static std::mutex mutex;
    static std::map<std::pair<Version, Stage>, std::vector<BuiltinFunction>> known;
    const std::lock_guard lock(mutex);
    const auto [entry, is_new] = known.try_emplace({version, stage});
    if (is_new) {
        start_glslang();
        glslang::TShader shader(language_of(stage));
        parse(shader, empty_shader(version, stage), EShMsgBuiltinSymbolTable);
        entry->second = read_symbol_table(shader.getInfoDebugLog());
    }
    return entry->second;
}

std::string compiler_version() {
    const glslang::Version version = glslang::GetVersion();
    return concat("glslang ", version.major, '.', version.minor, '.', version.patch);
}

}  // namespace shv::tool
