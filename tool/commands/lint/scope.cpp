#include "commands/lint/scope.hpp"

#include "base/condition/queries.hpp"
#include "glsl/builtin_functions.hpp"

namespace shv::tool::lint {
namespace {

using Kind = Node::Kind;

Shape shape_of(std::optional<BuiltinType> type) {
    if (!type || type->is_matrix() || type->is_opaque() || type->bytes != 4) return {};
    return {type->scalar, type->rows};
}

Shape shape_of_builtin(std::string_view name) {
    if (is_among(name, "gl_FragCoord gl_Position gl_FragColor gl_Vertex gl_Color")) return {Scalar::real, 4};
    return name == "gl_PointCoord" ? Shape{Scalar::real, 2} : Shape();
}

Shape widest(Shape a, Shape b) {
    if (a.rows == 0 || b.rows == 0) return {};
    return {std::max(a.scalar, b.scalar), std::max(a.rows, b.rows)};
}

}  // namespace

Scope::Scope(const Module& stage) : stage_(stage) {
    for (const Variable& variable : stage.model.variables) {
        if (variable.name != nullptr && (variable.storage != Storage::member || variable.block != nullptr))
            declarations_.emplace(variable.name->text, variable.token);
    }
    for (const Reference& reference : stage.references) {
        if (reference.variable != nullptr) uses_[reference.variable->token].insert(reference.token);
    }
}

bool Scope::is_used_once(const Node& name) const {
    const Variable* local = variable(name);
    return local != nullptr && local->unit->frame->function != nullptr && uses_.at(local->token).size() == 1;
}

std::vector<const Variable*> Scope::candidates(const Node& name) const {
    std::vector<const Variable*> found;
    for (const Reference& reference : stage_.references_at(name.kind == Kind::member ? name.last : name.first)) {
        if (reference.when.meets(unit_->when) && std::ranges::count(found, reference.variable) == 0)
            found.push_back(reference.variable);
    }
    return std::ranges::count(found, nullptr) == 0 ? found : std::vector<const Variable*>();
}

const Variable* Scope::variable(const Node& name) const {
    const std::vector<const Variable*> found =
        name.kind == Kind::name ? candidates(name) : std::vector<const Variable*>();
    return found.size() == 1 ? found[0] : nullptr;
}

const Type* Scope::declared_type(const Node& node) const {
    if (node.kind == Kind::index) return declared_type(node[0]);
    if (node.kind != Kind::name && node.kind != Kind::member) return nullptr;
    const std::vector<const Variable*> found = candidates(node);
    const bool agree = std::ranges::all_of(found, [&](const Variable* each) { return each->type == found[0]->type; });
    return !found.empty() && agree ? found[0]->type : nullptr;
}

std::string_view Scope::type_name(const Node& node) const {
    const Type* type = declared_type(node);
    return type != nullptr ? type->name : "";
}

Shape Scope::shape(const Node& node) const {
    if (const Type* type = declared_type(node)) {
        std::size_t indices = 0;
        for (const Node* at = &node; at->kind == Kind::index; at = at->parts[0]) ++indices;
        BuiltinType element = type->builtin;
        for (; indices > type->sizes.size(); --indices) (element.is_matrix() ? element.columns : element.rows) = 1;
        return indices == type->sizes.size() && type->aggregate == nullptr ? shape_of(element) : Shape();
    }
    switch (node.kind) {
        case Kind::name: return shape_of_builtin(node.text);
        case Kind::number:
            if (node.text.find_first_of("xXlL") != std::string_view::npos) return {};
            return {node.text.find_first_of(".eE") != std::string_view::npos  ? Scalar::real
                    : node.text.find_first_of("uU") != std::string_view::npos ? Scalar::unsigned_integer
                                                                              : Scalar::integer,
                    1};
        case Kind::member:
            return shape(node[0]).rows > 0 ? Shape{shape(node[0]).scalar, static_cast<int>(node.text.size())} : Shape();
        case Kind::prefix: return shape(node[0]);
        case Kind::choice: return widest(shape(node[1]), shape(node[2]));
        case Kind::binary: return node.strength() >= binding::sum ? widest(shape(node[0]), shape(node[1])) : Shape();
        case Kind::call: return result_of(node);
        default: return {};
    }
}

Shape Scope::result_of(const Node& call) const {
    if (builtin_type(call.text)) return shape_of(builtin_type(call.text));
    if (!is_builtin(call.text)) {
        std::set<const Type*> results;
        for (const Call& noted : stage_.calls_in(call.first, call.first + 1)) {
            for (const auto& [viable, overload] : noted.overloads) {
                for (const auto& [when, type] : overload->returns.within(viable & unit_->when)) results.insert(type);
            }
        }
        const bool is_certain =
            results.size() == 1 && !(*results.begin())->is_array() && !may_be_builtin_function(call.text);
        return is_certain ? shape_of(builtin_type((*results.begin())->name)) : Shape();
    }
    if (call.parts.empty()) return {};
    if (is_among(call.text, "length distance dot")) return shape(call[0]).is_real() ? real_scalar : Shape();
    if (is_among(call.text, "texture textureLod textureProj texture2D texture2DProj texture2DLod textureCube")) {
        const std::string_view sampler = type_name(call[0]);
        return !sampler.starts_with("sampler") ? Shape() : Shape{Scalar::real, sampler.ends_with("Shadow") ? 1 : 4};
    }
    if (!is_among(
            call.text,
            "sin cos tan asin acos atan pow exp log exp2 log2 sqrt inversesqrt abs sign floor ceil fract mod min max "
            "clamp mix step smoothstep cross normalize reflect refract radians degrees dFdx dFdy fwidth"))
        return {};
    Shape result = shape(call[0]);
    for (const Node* argument : call.parts) result = widest(result, shape(*argument));
    return result.is_real() ? result : Shape();
}

bool Scope::is_builtin(std::string_view name) const { return !declarations_.contains(name); }

bool Scope::may_write(std::string_view function) const {
    return !is_builtin(function) || contains(function, "tomic") ||
           is_among(function, "modf frexp uaddCarry usubBorrow");
}

bool Scope::is_pure(const Node& node) const {
    return !node.assigns() && !(node.kind == Kind::call && may_write(node.text)) &&
           std::ranges::all_of(node.parts, [&](const Node* part) { return is_pure(*part); });
}

bool Scope::has_version(int desktop, int es) const {
    return stage_.text.version.where([&](Version v) { return v.at_least(desktop, es); }).covers(unit_->when);
}

/// A variable may change wherever its name is assigned to, or is passed whole or in part to one of the shader's
/// functions.
bool Scope::is_settled(const Variable& variable) const {
    const std::vector<Token>& tokens = stage_.text.tokens;
    const bool is_parameter = variable.unit->kind == Unit::Kind::parameter;
    if (!is_parameter && (variable.storage == Storage::uniform || variable.storage == Storage::in ||
                          variable.storage == Storage::constant))
        return true;
    if (!is_parameter && variable.unit->frame->function == nullptr) return false;
    return std::ranges::none_of(uses_.at(variable.token), [&](std::uint32_t at) {
        const Call* around = nullptr;
        for (const Call& call : stage_.calls_in(stage_.references_at(at)[0].unit->begin, at)) {
            if (call.arguments->close > at) around = &call;
        }
        const Variant variant = pick(tokens[at].when);
        const Node* use = TreeReader(stage_.text, variant, at, nodes_).expression();
        return use == nullptr || !is_pure(*use) || tokens[at - 1].is("++") || tokens[at - 1].is("--") ||
               (around != nullptr && may_write(tokens[around->token].name->text));
    });
}

bool Scope::is_settled(const Node& node) const {
    if (node.kind == Kind::name) return variable(node) != nullptr && is_settled(*variable(node));
    return std::ranges::all_of(node.parts, [&](const Node* part) { return is_settled(*part); });
}

const Node* Scope::definition(const Node& name) const {
    const Variable* local = variable(name);
    if (local == nullptr || local->unit->frame->function == nullptr || local->unit->expression.empty() ||
        !local->when.covers(unit_->when) || !is_settled(*local))
        return nullptr;
    const Variant variant = pick(unit_->when);
    const auto first = static_cast<std::uint32_t>(local->unit->expression[0].token - stage_.text.tokens.data());
    const Node* value = TreeReader(stage_.text, variant, first, nodes_).expression();
    if (value == nullptr || !source(value->first, value->last) || !is_pure(*value) || !is_settled(*value))
        return nullptr;
    // Its names must still mean the same where it is used.
    for (const Reference& used : stage_.references_in(value->first, value->last + 1)) {
        const auto [namesake, end] = declarations_.equal_range(stage_.text.tokens[used.token].name->text);
        if (std::any_of(namesake, end,
                        [&](const auto& other) { return other.second >= local->token && other.second < name.first; }))
            return nullptr;
    }
    return value;
}

std::optional<std::string_view> Scope::source(std::uint32_t first, std::uint32_t last) const {
    const StageText& text = stage_.text;
    const Origin start = text.tokens[first].origin;
    if (text.origins.use_site(start).context != start.context) return {};
    // The neighbours count too, since another operator beside it would bind differently.
    for (std::uint32_t at = first - 1; at <= last + 1; ++at) {
        const Token& token = text.token_at(at);
        const bool is_inside = at >= first && at <= last;
        const bool is_operator = token.kind() == TokenKind::punctuator && !contains(";{}", token.name->text);
        if ((is_inside || is_operator) && !token.when.covers(unit_->when)) return {};
        if (is_inside && token.origin.context != start.context) return {};
    }
    const std::size_t end = text.tokens[last].origin.offset + text.tokens[last].name->text.size();
    const std::string_view written = text.origins.file_of(start).file->text().substr(start.offset, end - start.offset);
    if (written.find_first_of("#\\") != std::string_view::npos || contains(written, "//") || contains(written, "/*"))
        return {};
    return written;
}

std::string Scope::spell(const Node& node, int strength) const {
    std::string text;
    for (std::uint32_t at = node.first; at <= node.last; ++at) {
        const Token& token = stage_.text.tokens[at];
        append(text, at > node.first && token.spaced ? " " : "", token.name->text);
    }
    return node.strength() < strength ? concat('(', text, ')') : text;
}

}  // namespace shv::tool::lint
