// The rules about a stage as a whole, applied once all its units have been read.
#pragma once

#include "front/analysis/context.hpp"

namespace shv::tool {

/// Recursion, missing bodies and a missing `main`. Also works out what `main` reaches.
void call_graph_rules(Context& context);

/// Outputs that exclude each other, missing layouts, and arrays that take their size from their indices.
void end_of_stage_rules(Context& context);

/// Fills in `private_texts`. The references must be in order.
void find_private_texts(Module& module);

}  // namespace shv::tool
