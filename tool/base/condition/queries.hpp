// Questions about a whole condition.
#pragma once

#include <cstdint>
#include <span>

#include "base/condition/fact.hpp"

namespace shv::tool {

/// The variables that any of the conditions depends on.
Variant support(std::span<const Cond> conds);
inline Variant support(Cond cond) { return support({&cond, 1}); }

/// The assignment that satisfies `cond` and departs from `preferred` only where it must. `cond` is not `never`.
Variant pick(Cond cond, const Variant& preferred = {});

/// A conjunction of variables that implies `cond`, which is not `never`.
Cond one_path(Cond cond);

/// Whether some setting of the variables outside `kept` satisfies `cond`.
Cond project_onto(Cond cond, const Variant& kept);

/// For each set of masks, the condition on driver macros alone that `cond` leaves.
Fact<Cond> driver_parts(Cond cond);

/// The masks for which `cond` holds on some driver, and on every driver.
inline Cond on_some_driver(Cond cond) { return project_onto(cond, ~std::uint64_t{0}); }
inline Cond on_every_driver(Cond cond) { return !on_some_driver(!cond); }

/// How many assignments of `bits` mask bits satisfy `cond`, which has no driver macros. 2^64 is given as 2^64 - 1.
std::uint64_t count(Cond cond, unsigned bits);

std::uint64_t mask_of(const Variant& variant);

}  // namespace shv::tool
