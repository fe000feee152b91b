#include "commands/lint/idioms.hpp"

namespace shv::tool::lint {
namespace {

using Kind = Node::Kind;

/// A swizzle in the letters xyzw; empty for any other node.
std::string swizzle_of(const Scope& scope, const Node& node) {
    if (node.kind != Kind::member || !scope.shape(node[0]).is_real_vector()) return {};
    std::string letters;
    for (const char c : node.text) letters += "xyzw"[std::string_view("xyzwrgbastpq").find(c) % 4];
    return letters;
}

bool is_lookup(const Scope& scope, const Node& node) {
    return node.kind == Kind::call && node.parts.size() >= 2 && scope.is_builtin(node.text) &&
           (node.text == "texture" || node.text == "texture2D" || node.text == "shadow2D" ||
            node.text == "texture2DProj" || node.text == "textureProj");
}

/// The vector to give a projecting look-up in place of `coordinates`, which has `rows` components.
std::optional<std::string> undivided(const Scope& scope, const Node& coordinates, std::size_t rows) {
    const std::string wanted = std::string("xyz").substr(0, rows);
    const Node* quotient = swizzle_of(scope, coordinates) == wanted ? coordinates.parts[0] : &coordinates;
    if (quotient->kind == Kind::name) quotient = scope.definition(*quotient);
    if (quotient == nullptr || !quotient->is("/")) return {};
    const Node& top = (*quotient)[0];
    const Node& bottom = (*quotient)[1];
    const std::string divisor = swizzle_of(scope, bottom);
    if (divisor != "w" && !(divisor == "z" && rows == 2)) return {};
    if (!same(top, bottom[0]) && !(swizzle_of(scope, top).starts_with(wanted) && same(top[0], bottom[0]))) return {};
    return divisor == "z" && scope.shape(bottom[0]).rows == 4 ? scope.spell(bottom[0], binding::postfix) + ".xyz"
                                                              : scope.spell(bottom[0]);
}

Finding find_divide(const Scope& scope, const Node& node) {
    if (!is_lookup(scope, node) || node.text.ends_with("Proj")) return {};
    const std::string_view sampler = scope.type_name(node[0]);
    if (sampler != "sampler2D" && sampler != "sampler2DShadow" && sampler != "sampler3D") return {};
    const std::optional<std::string> vector = undivided(scope, node[1], sampler == "sampler2D" ? 2 : 3);
    const std::string function = concat(node.text, "Proj");
    if (!vector || !scope.is_builtin(function)) return {};
    return Advice{"projection", concat(function, " divides by the last component itself"),
                  concat(function, '(', scope.spell(node[0]), ", ", *vector,
                         node.parts.size() > 2 ? ", " + scope.spell(node[2]) : "", ')')};
}

/// The look-up in `texture(map, at).r`, directly or through a local that serves nothing else.
const Node* depth_lookup(const Scope& scope, const Node& node) {
    const Node* value = node.kind != Kind::name ? &node : scope.is_used_once(node) ? scope.definition(node) : nullptr;
    if (value != nullptr && (value->is("+") || value->is("-"))) return depth_lookup(scope, (*value)[0]);
    if (value == nullptr || (swizzle_of(scope, *value) != "x" && swizzle_of(scope, *value) != "z")) return nullptr;
    return is_lookup(scope, (*value)[0]) && scope.type_name((*value)[0][0]) == "sampler2D" ? value->parts[0] : nullptr;
}

bool mentions_depth(const Scope& scope, const Node& node) {
    if (const Node* value = node.kind == Kind::name ? scope.definition(node) : nullptr)
        return mentions_depth(scope, *value);
    if (node.kind == Kind::binary) return mentions_depth(scope, node[0]);
    return swizzle_of(scope, node) == "z";
}

Finding find_depth_compare(const Scope& scope, const Node& node) {
    if ((!order_of(node) && !node.calls("step", 2)) || !scope.has_version(110, 300)) return {};
    for (std::size_t side = 0; side < 2; ++side) {
        const Node* lookup = depth_lookup(scope, node[side]);
        const Node& depth = node[1 - side];
        if (lookup == nullptr || depth.value() || depth_lookup(scope, depth) != nullptr) continue;
        const std::string map = scope.spell((*lookup)[0]);
        // Any texture can be compared with something; only one of depths can be a shadow sampler.
        if (!contains(map, "hadow") && !contains(map, "HADOW") && !mentions_depth(scope, depth)) continue;
        const bool is_modern = scope.has_version(130, 300);
        const std::string at = scope.spell((*lookup)[1], binding::postfix);
        const std::string coordinates =
            !lookup->text.ends_with("Proj")
                ? scope.spell((*lookup)[1])
                : concat(at, ".xy / ", at, scope.shape((*lookup)[1]).rows == 3 ? ".z" : ".w");
        return Advice{
            "shadow",
            concat("a shadow sampler compares and filters in hardware: if ", map,
                   " is a depth texture, read it through a sampler2DShadow with GL_TEXTURE_COMPARE_MODE; ",
                   is_modern ? "texture(" : "shadow2D(", map, ", vec3(", coordinates, ", ", scope.spell(depth),
                   is_modern ? "))" : ")).r", " is then 1.0 where the depth is not beyond the map's")};
    }
    return {};
}

}  // namespace

Finding find_sampling(const Scope& scope, const Node& node) {
    Finding found = find_divide(scope, node);
    return found ? found : find_depth_compare(scope, node);
}

}  // namespace shv::tool::lint
