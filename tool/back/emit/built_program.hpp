#pragma once

#include <memory>

#include "back/emit/fragments.hpp"
#include "bind/interface.hpp"
#include "bind/layout_edits.hpp"
#include "check/link/resources.hpp"
#include "check/validate/checked.hpp"

namespace shv::tool {

struct WrittenStage {
    /// Those that give declarations their numbers, or leave them out.
    Edits declaration_edits;
    /// With those edits and without dead functions. Driver macros are still in the conditions.
    std::vector<TextFragment> fragments;
    /// The same with driver macros as `#if`.
    std::vector<TextFragment> packed;
};

/// A program that has passed, with all that the outputs need.
struct BuiltProgram : Checked {
    std::vector<WrittenStage> texts;
    std::vector<FormRequirement> requirements;
    Interface interface;
    std::vector<Usage> usages;

    /// As in pack::Edition.
    std::uint64_t effect_bits = 0;
    std::uint64_t dynamic_bits = 0;
    Cond legal;
    std::uint64_t variants = 0;
    /// The conditions of the interface that have a short C expression.
    std::vector<Case<std::string>> descriptions;
};

/// Fills in the text and reflection, and all but `usages`. Throws Fatal or LimitExceeded past a limit.
void write_program(BuiltProgram& program, const Numbers& numbers, const Bindings& bindings);

/// Of all stages.
std::uint64_t effects_read(const BuiltProgram& program);
std::vector<RuntimeDefine> runtime_defines(const BuiltProgram& program);

}  // namespace shv::tool
