#include "front/analysis/context.hpp"

namespace shv::tool {
namespace {

/// Whether the verdict on a unit can depend on the text of functions other than its own.
bool sees_other_functions(const Unit& unit, CoverRule rule) {
    const auto is_builtin = [](const Name* name) { return name != nullptr && name->text.starts_with("gl_"); };
    const bool is_global_name =
        unit.frame->scope == 0 || unit.kind == Unit::Kind::prototype || unit.kind == Unit::Kind::body_open;
    return rule == CoverRule::second_header || rule == CoverRule::implicit_sizes ||
           (rule == CoverRule::redefinition && is_global_name) || unit.kind == Unit::Kind::requalification ||
           is_builtin(unit.declarator.name) || (unit.specifier != nullptr && is_builtin(unit.specifier->type)) ||
           (unit.kind == Unit::Kind::bare_declaration && unit.specifier->type == nullptr);
}

void add_fault(Context& context, std::vector<Fault>& faults, std::uint32_t token, Cond when, std::string message) {
    if (!when.possible()) return;
    constexpr std::size_t cost_of_a_report = 20;
    context.checks += cost_of_a_report;
    faults.push_back({when, context.text.error(token, std::move(message))});
}

}  // namespace

void Context::oblige(CoverRule rule, std::uint32_t site, const Fingerprint& fingerprint, bool whole) {
    if (!collects_obligations || (rule != CoverRule::count && !applies(rule))) return;
    const std::uint32_t owner = function != nullptr ? function->index : Obligation::global;
    whole = whole || (unit != nullptr && sees_other_functions(*unit, rule));
    Fingerprint cells = fingerprint;
    if (!unit_extensions.empty()) split(cells, CoverRule::extensions, unit_extensions);
    for (const auto& [when, hash] : cells) {
        spend();
        const auto [known, is_new] =
            obligation_positions.try_emplace(mix(hash, rule, site, owner), module.obligations.size());
        if (is_new) {
            module.obligations.push_back({when, first, last, owner, whole, rule == CoverRule::unknown_syntax});
            continue;
        }
        Obligation& obligation = module.obligations[known->second];
        obligation.when |= when;
        obligation.first = std::min(obligation.first, first);
        obligation.last = std::max(obligation.last, last);
    }
}

void Context::spend() {
    if (++checks > limits::stage_checks) throw LimitExceeded("this stage needs too many checks", limits::stage_checks);
}

void Context::fault(std::uint32_t token, Cond when, std::string message) {
    add_fault(*this, module.driver_faults, token, when, std::move(message));
}

void Context::early_fault(std::uint32_t token, Cond when, std::string message) {
    add_fault(*this, module.early_faults, token, when, std::move(message));
}

}  // namespace shv::tool
