// The rules for function headers and bodies.
#pragma once

#include "front/analysis/context.hpp"

namespace shv::tool {

void open_function(Context& context);
void add_parameter(Context& context);
void close_header(Context& context);
void close_body(Context& context);

/// The parameters' types and qualifiers, and the return type. It has a case for every combination of them.
Fingerprint signature(const Function& function, Cond when);

}  // namespace shv::tool
