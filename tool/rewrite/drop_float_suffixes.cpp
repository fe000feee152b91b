#include "rewrite/pass.hpp"

namespace shv::tool {

void drop_float_suffixes(Rewriting& stage) {
    if (stage.target.has(Feature::float_suffixes)) return;
    for (std::uint32_t at = 0; at < stage.text.tokens.size(); ++at) {
        const Name& literal = *stage.text.tokens[at].name;
        if (literal.kind == TokenKind::number && is_float_literal(literal.text) && (literal.text.back() | 0x20) == 'f')
            stage.edits.replace(at, Cond::always(), std::string(literal.text.substr(0, literal.text.size() - 1)));
    }
}

}  // namespace shv::tool
