// The rules for declarations of variables, structs and blocks.
#pragma once

#include "front/analysis/context.hpp"

namespace shv::tool {

/// The variables that the unit's declarator makes: one for each combination of type, layout and precision. Extends
/// `fingerprint` by all that decides whether the declarator is valid on its own.
std::vector<Variable*> declared_variables(Context& context, Fingerprint& fingerprint, Storage unqualified);

/// Brings a variable into scope.
void declare_variable(Context& context, Variable& variable, Cond when, std::uint32_t scope);

/// Pairs a new declaration with each earlier one of that name in the same scope.
void oblige_redefinitions(Context& context, const Name* name, Cond when, std::uint32_t scope, Hash declared,
                          Symbol::Kind kind);

void variable_declaration(Context& context);
void bare_declaration(Context& context);
void requalification(Context& context);
void precision_statement(Context& context);
void open_aggregate(Context& context);
void add_member(Context& context);
void close_aggregate(Context& context);

}  // namespace shv::tool
