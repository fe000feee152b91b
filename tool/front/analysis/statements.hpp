// The rules for statements.
#pragma once

#include "front/analysis/context.hpp"

namespace shv::tool {

void statement(Context& context);
void label(Context& context);
void close_switch(Context& context);

/// Keeps track of what the enclosing switch has had since its last label. Called for every unit.
void note_in_switch(Context& context);

}  // namespace shv::tool
