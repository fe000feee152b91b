#include "front/analysis/symbols.hpp"

namespace shv::tool {
namespace {

bool is_gone(const Symbol* symbol) { return !symbol->when.possible(); }

}  // namespace

void Symbols::declare(const Name* name, Symbol& symbol) {
    by_name_[name].push_back(&symbol);
    if (symbol.scope == 0) return;
    if (symbol.scope >= by_scope_.size()) by_scope_.resize(symbol.scope + 1);
    by_scope_[symbol.scope].push_back(&symbol);
}

void Symbols::leave_to(std::uint32_t scope, Cond when) {
    for (std::size_t deeper = scope + 1; deeper < by_scope_.size(); ++deeper) {
        for (Symbol* symbol : by_scope_[deeper]) symbol->when -= when;
        std::erase_if(by_scope_[deeper], is_gone);
    }
    while (!by_scope_.empty() && by_scope_.back().empty()) by_scope_.pop_back();
}

const std::vector<Symbol*>& Symbols::all(const Name* name) {
    static const std::vector<Symbol*> none;
    std::vector<Symbol*>* symbols = by_name_.find(name);
    if (symbols == nullptr) return none;
    std::erase_if(*symbols, is_gone);
    return *symbols;
}

Fact<const Symbol*> Symbols::innermost(const Name* name, Cond when, bool precision) {
    Fact<const Symbol*> result;
    const std::vector<Symbol*>& symbols = all(name);
    for (auto at = symbols.rbegin(); at != symbols.rend() && when.possible(); ++at) {
        const Symbol& symbol = **at;
        if (symbol.kind == Symbol::Kind::function || (symbol.kind == Symbol::Kind::precision) != precision) continue;
        result.add(when & symbol.when, &symbol);
        when -= symbol.when;
    }
    result.add(when, nullptr);
    return result;
}

}  // namespace shv::tool
