#include "analysis/module.hpp"

namespace shv::tool {

std::span<const Reference> Module::references_in(std::uint32_t begin, std::uint32_t end) const {
    return {std::ranges::lower_bound(references, begin, {}, &Reference::token),
            std::ranges::lower_bound(references, end, {}, &Reference::token)};
}

Cond Module::uses(std::string_view builtin) const {
    const auto found = builtins_used.find(builtin);
    return found == builtins_used.end() ? Cond::never() : found->second;
}

}  // namespace shv::tool
