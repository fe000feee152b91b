#include "oracle/oracle.hpp"

#include <algorithm>
#include <array>
#include <deque>
#include <stdexcept>

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>

#include "headless/gl_context.hpp"

namespace shv::oracle {
namespace {

struct StageKind {
    EShLanguage language;
    GLenum shader_type;
};

StageKind kind_of(const std::string& file) {
    static const std::map<std::string, StageKind> kinds{
        {"vert", {EShLangVertex, GL_VERTEX_SHADER}},     {"tesc", {EShLangTessControl, GL_TESS_CONTROL_SHADER}},
        {"geom", {EShLangGeometry, GL_GEOMETRY_SHADER}}, {"tese", {EShLangTessEvaluation, GL_TESS_EVALUATION_SHADER}},
        {"frag", {EShLangFragment, GL_FRAGMENT_SHADER}}, {"comp", {EShLangCompute, GL_COMPUTE_SHADER}}};
    [[maybe_unused]] static const bool started = glslang::InitializeProcess();
    return kinds.at(file.substr(file.size() - 4));
}

struct Evaluator {
    std::string_view text;
    const std::vector<std::string>& effects;
    std::uint64_t mask;

    bool take(std::string_view symbol) {
        while (text.starts_with(' ')) text.remove_prefix(1);
        const bool found = text.starts_with(symbol);
        if (found) text.remove_prefix(symbol.size());
        return found;
    }
    bool operand() {
        if (take("!")) return !operand();
        if (take("(")) {
            const bool value = any();
            if (!take(")")) throw std::runtime_error("expected ')' in a condition");
            return value;
        }
        const std::string name(text.substr(0, text.find_first_of(" )&|")));
        text.remove_prefix(name.size());
        const auto effect = std::ranges::find(effects, name);
        if (effect == effects.end() && name != "0" && name != "1")
            throw std::runtime_error("'" + name + "' is no effect");
        return effect == effects.end() ? name == "1" : (mask >> (effect - effects.begin()) & 1) != 0;
    }
    bool all() {
        bool value = operand();
        while (take("&&")) value = operand() && value;
        return value;
    }
    bool any() {
        bool value = all();
        while (take("||")) value = all() || value;
        return value;
    }
};

bool has(const std::string& text, std::string_view part) { return text.find(part) != std::string::npos; }

bool is_es(const Texts& texts) {
    const std::string& first = texts.begin()->second;
    const std::string version = first.substr(0, first.find('\n', first.find("#version")));
    return has(version, "#version 100") || version.ends_with(" es");
}

}  // namespace

bool holds(std::string_view expression, const std::vector<std::string>& effects, std::uint64_t mask) {
    Evaluator evaluator{expression, effects, mask};
    const bool value = evaluator.any();
    if (!evaluator.text.empty()) throw std::runtime_error("cannot read the condition " + std::string(expression));
    return value;
}

bool is_legal(const Sample& sample, std::uint64_t mask) {
    return std::ranges::all_of(sample.rules,
                               [&](const std::string& rule) { return holds(rule, sample.effects, mask); });
}

Texts variant_texts(const Sample& sample, std::uint64_t mask) {
    std::string defines;
    for (const auto& [name, text] : sample.defines)
        defines.append("#define ").append(name).append(" ").append(text).append("\n");
    for (std::size_t bit = 0; bit < sample.effects.size(); ++bit) {
        if ((mask >> bit & 1) != 0) defines += "#define " + sample.effects[bit] + " 1\n";
    }
    Texts texts = sample.files;
    for (auto& [file, text] : texts) text.insert(text.find('\n', text.find("#version")) + 1, defines);
    return texts;
}

std::optional<std::string> preprocessed(const std::string& file, const std::string& text) {
    glslang::TShader shader(kind_of(file).language);
    const char* source = text.c_str();
    shader.setStrings(&source, 1);
    glslang::TShader::ForbidIncluder no_includes;
    std::string result;
    if (!shader.preprocess(GetDefaultResources(), 110, ENoProfile, false, false, EShMsgOnlyPreprocessor, &result,
                           no_includes))
        return {};
    result.erase(std::unique(result.begin(), result.end(), [](char a, char b) { return a == '\n' && b == '\n'; }),
                 result.end());
    return result;
}

std::optional<std::string> glslang_error(const Texts& texts) {
    std::deque<glslang::TShader> shaders;
    for (const auto& [file, text] : texts) {
        glslang::TShader& shader = shaders.emplace_back(kind_of(file).language);
        const char* source = text.c_str();
        shader.setStrings(&source, 1);
        if (!shader.parse(GetDefaultResources(), 110, false, EShMsgDefault)) return file + ": " + shader.getInfoLog();
    }
    glslang::TProgram program;
    for (glslang::TShader& shader : shaders) program.addShader(&shader);
    if (!program.link(EShMsgDefault)) return program.getInfoLog();
    return {};
}

MesaProgram link_on_mesa(const Texts& texts) {
    // Never destroyed: Mesa's own exit handlers may run first.
    static const auto* desktop = new headless::GlContext(headless::Api::compatibility);
    static const auto* embedded = new headless::GlContext(headless::Api::es);
    static std::map<bool, GLuint> previous;
    const bool es = is_es(texts);
    (es ? embedded : desktop)->make_current();
    glDeleteProgram(previous[es]);
    const GLuint program = previous[es] = glCreateProgram();

    GLint status = 0;
    std::string log(1000, '\0');
    for (const auto& [file, text] : texts) {
        const GLuint shader = glCreateShader(kind_of(file).shader_type);
        const char* source = text.c_str();
        glShaderSource(shader, 1, &source, nullptr);
        glCompileShader(shader);
        glGetShaderiv(shader, GL_COMPILE_STATUS, &status);
        glGetShaderInfoLog(shader, static_cast<GLsizei>(log.size()), nullptr, log.data());
        glAttachShader(program, shader);
        glDeleteShader(shader);
        if (status == 0) return {0, false, file + ": " + log.substr(0, log.find('\0'))};
    }
    glLinkProgram(program);
    glGetProgramiv(program, GL_LINK_STATUS, &status);
    glGetProgramInfoLog(program, static_cast<GLsizei>(log.size()), nullptr, log.data());
    return {status != 0 ? program : 0, true, log.substr(0, log.find('\0'))};
}

std::optional<std::string> Oracle::error(std::uint64_t mask) {
    const Texts texts = variant_texts(sample_, mask);
    std::string key;
    for (const auto& [file, text] : texts) key += preprocessed(file, text).value_or(text);
    const auto [known, is_new] = known_.try_emplace(std::move(key));
    if (!is_new) return known->second;

    known->second = glslang_error(texts);
    // glslang holds a built-in array's declared size against the next stage's default one, and drivers do not.
    if (known->second && has(*known->second, "gl_ClipDistance[4]")) known->second.reset();
    if (known->second) return known->second;
    // glslang is the judge of single stages, apart from the faults that it misses and docs/validation.md lists.
    constexpr std::array missed_by_glslang{"array size must be >",
                                           "No precision specified in this scope for type `sampler",
                                           "main() must not take any parameters",
                                           "formal parameter lacks a name",
                                           "expecting CASE or DEFAULT",
                                           "unexpected '}'",
                                           "must be qualified with 'flat'",
                                           "input layout does not match previous",
                                           "layout qualifier offset"};
    const MesaProgram mesa = link_on_mesa(texts);
    const bool known_fault =
        std::ranges::any_of(missed_by_glslang, [&](const char* fault) { return has(mesa.log, fault); }) ||
        (has(mesa.log, "return type precision") && is_es(texts));
    if (mesa.name == 0 && (mesa.compiled || known_fault)) known->second = "Mesa: " + mesa.log;
    judged_by_mesa_ = judged_by_mesa_ && (mesa.compiled || known_fault);
    return known->second;
}

}  // namespace shv::oracle
