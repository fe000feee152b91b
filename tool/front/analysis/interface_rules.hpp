// The rules by which uniforms, inputs and outputs of one stage bear on each other.
#pragma once

#include "front/analysis/context.hpp"

namespace shv::tool {

/// Applies them to a new global. `fingerprint` is that of its declaration.
void add_to_interface(Context& context, Variable& variable, Fingerprint& fingerprint);

/// `layout(...) in;` and its like.
void layout_statement(Context& context, Fingerprint& fingerprint);

/// `later` declares `earlier` again, which is legal if it gives an unsized array its size.
void redeclare(Context& context, Variable& earlier, Variable& later, Cond when);

/// A built-in may be declared or qualified again only before its first use.
void split_by_builtin_state(Context& context, const Name* name, Fingerprint& fingerprint);

}  // namespace shv::tool
