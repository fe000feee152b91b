#pragma once

#include <vector>

#include "front/analysis/model.hpp"

namespace shv::tool {

/// The names in scope. Scopes are told apart by depth alone, so that they need no place in the parser's state.
class Symbols {
public:
    void declare(const Name* name, Symbol& symbol);

    /// Ends the scopes deeper than `scope`.
    void leave_to(std::uint32_t scope, Cond when);

    /// The innermost variable, struct or block of that name; null where there is none.
    Fact<const Symbol*> resolve(const Name* name, Cond when) { return innermost(name, when, false); }

    /// The precision statement in force for a type; null where there is none.
    Fact<const Symbol*> precision_of(const Name* type, Cond when) { return innermost(type, when, true); }

    /// Everything in scope under that name, oldest first.
    const std::vector<Symbol*>& all(const Name* name);

private:
    Fact<const Symbol*> innermost(const Name* name, Cond when, bool precision);

    ByName<std::vector<Symbol*>> by_name_;
    std::vector<std::vector<Symbol*>> by_scope_;
};

}  // namespace shv::tool
