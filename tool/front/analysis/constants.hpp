// Whether an expression is a constant, and which.
#pragma once

#include "front/analysis/context.hpp"

namespace shv::tool {

/// Equal for two variants only if the expression is a constant in both or in neither.
Fingerprint constness(Context& context, Expression expression, Cond when);

/// `absent` where the expression is empty.
Fact<Value> value_of(Context& context, Expression expression, Cond when);

/// Keeps what is needed to work out the value of a variable's initializer later.
void remember_initializer(Context& context, Variable& variable);
const Fact<Value>& initial_value(Context& context, Variable& wanted);

/// The types and names of all members at any depth, in order. It has a case for every combination of them.
Fingerprint member_sequence(const Aggregate& aggregate, Cond when);

}  // namespace shv::tool
