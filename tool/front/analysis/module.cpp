#include "front/analysis/module.hpp"

namespace shv::tool {

std::span<const Reference> Module::references_in(std::uint32_t begin, std::uint32_t end) const {
    return {std::ranges::lower_bound(references, begin, {}, &Reference::token),
            std::ranges::lower_bound(references, end, {}, &Reference::token)};
}

std::span<const Call> Module::calls_in(std::uint32_t begin, std::uint32_t end) const {
    return {std::ranges::lower_bound(calls, begin, {}, &Call::token),
            std::ranges::lower_bound(calls, end, {}, &Call::token)};
}

Cond Module::uses(std::string_view builtin) const {
    const auto found = builtins_used.find(builtin);
    return found == builtins_used.end() ? Cond::never() : found->second;
}

void Module::for_each_source_token(Expression expression, Cond when,
                                   const std::function<void(const Token&, Cond)>& visit) const {
    std::unordered_map<const Variable*, Cond> followed;
    for (std::vector<Case<Expression>> open{{when, expression}}; !open.empty();) {
        const auto [where, items] = open.back();
        open.pop_back();
        for (const Item& item : items) {
            if (item.token->when.meets(where)) visit(*item.token, item.token->when & where);
            for (const Reference& name : references_at(index_of(item))) {
                if (name.kind != Reference::Kind::variable || name.variable->storage != Storage::constant) continue;
                const Cond fresh = (name.when & where) - followed[name.variable];
                followed[name.variable] |= fresh;
                if (fresh.possible()) open.push_back({fresh, name.variable->unit->expression});
            }
        }
    }
}

}  // namespace shv::tool
