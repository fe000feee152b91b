#include "bridge/passes.hpp"
#include "condition/arithmetic.hpp"
#include "syntax/words.hpp"

namespace shv::tool {
namespace {

/// A declaration that starts with `layout(...)`.
struct Declaration {
    std::size_t layout;
    std::size_t close;
    std::string_view storage;
    std::string_view type;
    std::string_view name;  ///< a block's is that of its type
};

Declaration declaration_at(const Bridging& bridging, std::size_t layout) {
    const StageText& text = bridging.text;
    Declaration found{layout, layout, {}, {}, {}};
    while (found.close < text.tokens.size() && !text.tokens[found.close].is(")")) ++found.close;
    std::size_t at = found.close + 1;
    for (; is_qualifier(text.token_at(at).name->text); ++at) {
        if (is_among(text.tokens[at].name->text, "in out uniform")) found.storage = text.tokens[at].name->text;
    }
    found.type = text.token_at(at).name->text;
    found.name = text.token_at(at + 1).is("{") ? found.type : text.token_at(at + 1).name->text;
    return found;
}

/// Whether the target has no way to write the key there, and the number means the same if the runtime sets it.
bool can_go(const Bridging& bridging, const Declaration& declaration, std::string_view key,
            std::optional<Owned>& table) {
    const Stage stage = bridging.text.stage;
    if (key == "binding" && declaration.storage == "uniform") {
        table = declaration.name == declaration.type ? Owned::blocks : Owned::samplers;
        return !bridging.target.at_least(420, 310) && (table == Owned::blocks || contains(declaration.type, "sampler"));
    }
    if (key != "location" || (declaration.storage != "in" && declaration.storage != "out")) return false;
    if (declaration.storage == "in" && stage == Stage::vertex) table = Owned::attributes;
    if (declaration.storage == "out" && stage == Stage::fragment) table = Owned::outputs;
    // Without locations, stages are matched by name.
    return table ? !bridging.target.at_least(330, 300) : !bridging.target.at_least(410, 310);
}

}  // namespace

void lift_numbers(Bridging& bridging) {
    StageText& text = bridging.text;
    for (std::size_t layout = 0; layout < text.tokens.size(); ++layout) {
        if (!bridging.matches(layout, {"layout", "("})) continue;
        const Declaration declaration = declaration_at(bridging, layout);
        for (std::size_t at = layout + 2; at + 2 < declaration.close; ++at) {
            const bool is_last = bridging.matches(at, {"*", "=", "*", ")"});
            const Number number = is_last || bridging.matches(at, {"*", "=", "*", ","})
                                      ? integer_literal(text.tokens[at + 2].name->text)
                                      : Number();
            std::optional<Owned> table;
            if (!number || text.tokens[at].when != text.tokens[layout].when ||
                !can_go(bridging, declaration, text.tokens[at].name->text, table))
                continue;
            // A name that has two numbers keeps the second, for validation to refuse.
            if (table && text.lifted_numbers[*table].emplace(declaration.name, *number).first->second != *number)
                continue;
            if (is_last && at == layout + 2) {
                bridging.remove(layout, 6);
            } else {
                bridging.remove(is_last ? at - 1 : at, 4);
            }
        }
    }
}

}  // namespace shv::tool
