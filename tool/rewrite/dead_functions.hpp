#pragma once

#include "front/analysis/module.hpp"
#include "front/preprocess/edits.hpp"

namespace shv::tool {

/// Takes each function, with its prototypes, out of the variants that never call it. Drivers then compile less, and
/// masks that differ only in such code have the same text.
inline void remove_dead_functions(const Module& module, Edits& edits) {
    for (const FunctionText& text : module.function_texts)
        edits.remove(text.begin, text.end, text.when - module.model.functions[text.index].needed);
}

}  // namespace shv::tool
