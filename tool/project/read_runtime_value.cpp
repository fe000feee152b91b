#include "project/read_runtime_value.hpp"

#include <cmath>
#include <set>

#include "glsl/lexer.hpp"

namespace shv::tool {
namespace {

constexpr std::string_view scalar_types = "float uint int bool";  // each wins over those after it in arithmetic
constexpr std::string_view compound_types =
    "vec2 vec3 vec4 ivec2 ivec3 ivec4 uvec2 uvec3 uvec4 bvec2 bvec3 bvec4 mat2 mat3 mat4 "
    "mat2x2 mat2x3 mat2x4 mat3x2 mat3x3 mat3x4 mat4x2 mat4x3 mat4x4";

/// Empty for what is no literal, or one of 16 or 64 bits.
std::string_view type_of_literal(const Name& token) {
    if (token.is("true") || token.is("false")) return "bool";
    const std::string text = lowered(token.text);
    if (token.kind != TokenKind::number || text.find_first_of("lhs") != std::string::npos) return {};
    if (text.ends_with('u')) return "uint";
    return !text.starts_with("0x") && text.find_first_of(".ef") != std::string::npos ? "float" : "int";
}

/// The type of arithmetic on operands of these types; empty if it takes more than a glance to tell.
std::string_view common_type(std::set<std::string_view> types) {
    std::string_view scalar;
    for (const std::string_view each : split(scalar_types, ' ')) {
        if (types.erase(each) != 0 && scalar.empty()) scalar = each;
    }
    if (types.empty()) return scalar;
    const std::string_view compound = *types.begin();
    const bool takes_scalar =
        scalar.empty() || scalar == "int" || compound[0] == 'v' || compound[0] == 'm' || scalar[0] == compound[0];
    return types.size() == 1 && takes_scalar ? compound : "";
}

struct Constant {
    std::string type;
    std::string text;
};

/// Finds the type of a constant, and writes it as one operand that every version of GLSL takes. Whether it is
/// well-formed is left to the compiler, like the text of any other define.
Constant read_constant(const TomlFile& file, const toml::node& node) {
    const std::string written =
        node.is_boolean() ? (node.as_boolean()->get() ? "true" : "false") : *file.macro_text(node);
    Names names;
    const std::vector<Lexeme> lexemes = lex_inline(written, names);
    std::string text;
    std::set<std::string_view> operand_types;
    std::size_t parts = 0;  // of the outermost level, where a constructor counts as one
    int depth = 0;
    int constructor_depth = -1;  // of the outermost constructor that is open
    for (const Lexeme& lexeme : lexemes) {
        const Name& token = *lexeme.name;
        const bool is_constructor = is_among(token.text, scalar_types) || is_among(token.text, compound_types);
        const std::string_view type = is_constructor ? token.text : type_of_literal(token);
        const bool is_inside = constructor_depth >= 0;
        if (type.empty() && !is_among(token.text, is_inside ? "+ - * / ( ) ," : "+ - * / ( )"))
            file.fail(node, "a run-time define is made of numbers, constructors and + - * /, and cannot have '",
                      token.text, "'");
        if (!is_inside && depth == 0 && !token.is(")")) ++parts;
        if (!is_inside && !type.empty()) operand_types.insert(type);
        if (!is_inside && is_constructor) constructor_depth = depth;
        depth += token.is("(") ? 1 : token.is(")") ? -1 : 0;
        if (depth < 0) break;
        if (token.is(")") && depth == constructor_depth) constructor_depth = -1;
        const bool has_suffix = !is_constructor && type == "float" && lowered(token.text).ends_with('f');
        append(text, lexeme.spaced && !text.empty() ? " " : "",
               token.text.substr(0, token.text.size() - (has_suffix ? 1 : 0)));
    }
    const std::string_view type = depth == 0 && constructor_depth < 0 ? common_type(operand_types) : "";
    if (type.empty())
        file.fail(node, "cannot tell the type of this constant; write it like 2, -0.5 or \"vec2(0.5, 1.0)\"");
    return {std::string(type), parts == 1 ? text : concat('(', text, ')')};
}

void read_maximum(const TomlFile& file, const toml::node& most, const toml::node& usual, RuntimeValue& value) {
    if (value.type == "float") {
        value.most = most.value<double>();
        if (!value.most || !(std::abs(*value.most) <= std::numeric_limits<float>::max()))
            file.fail(most, "'max' must be a number that fits a float");
        value.largest = read_constant(file, toml::value(*value.most)).text;
    } else if (value.type == "int" || value.type == "uint") {
        const std::int64_t number = file.whole(most, 0, std::numeric_limits<std::int32_t>::max(), "'max'");
        value.most = static_cast<double>(number);
        value.largest = concat(number, value.type == "uint" ? "u" : "");
    } else {
        file.fail(most, "only a number can have a 'max', and the default is a ", value.type);
    }
    if (usual.value<double>().value_or(*value.most) > *value.most)
        file.fail(usual, "'default' must be at most ", value.largest);
}

}  // namespace

RuntimeValue read_runtime_value(const TomlFile& file, std::string_view name, const toml::table& keys) {
    file.check_keys(keys, {"default", "max", "runtime"}, concat("in define ", name));
    const toml::node* usual = keys.get("default");
    if (usual == nullptr || keys["runtime"].value_exact<bool>() != true)
        file.fail(keys,
                  "write a run-time define as { default = 0.5, runtime = true }, with a 'max' if it sizes something");
    using Int = std::numeric_limits<std::int32_t>;
    if (usual->is_integer()) static_cast<void>(file.whole(*usual, -Int::max(), Int::max(), "'default'"));
    const auto [type, text] = read_constant(file, *usual);
    RuntimeValue value{type, text, {}, text};
    if (const toml::node* most = keys.get("max")) read_maximum(file, *most, *usual, value);
    return value;
}

}  // namespace shv::tool
