// The fingerprint of an expression: its operators, with each operand replaced by its type and access. Variants that
// differ only in which name or literal of one type they use share a fingerprint.
//
// A constructor or call whose result type is certain gets obligations of its own and counts as one operand, so the
// conditional parts of a statement add up instead of multiplying.
#pragma once

#include "front/analysis/context.hpp"

namespace shv::tool {

/// Also records the uses and calls in it.
Fingerprint expression_fingerprint(Context& context, Expression expression, Cond when);

/// The same for what initializes a variable of this type, which may be a list in braces.
Fingerprint initializer_fingerprint(Context& context, Expression expression, const Type& type, Cond when);

/// Of a value of this type that cannot be assigned to.
Hash read_only_shape(const Type& type);

/// The type that the name at `token` stands for.
Fact<const Type*> named_type(Context& context, std::uint32_t token, Cond when);

/// Splits by what a struct contains, as far as `traits` go; nothing for other types.
void split_by_traits(const Context& context, Fingerprint& fingerprint, const Type& type, Cond when,
                     std::uint32_t traits = value_traits);

}  // namespace shv::tool
