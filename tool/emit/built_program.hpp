#pragma once

#include <memory>

#include "assign/interface.hpp"
#include "emit/fragments.hpp"
#include "emit/layout_edits.hpp"
#include "link/resources.hpp"
#include "preprocess/macros.hpp"

namespace shv::tool {

/// A program that has passed, with all that the outputs need.
struct BuiltProgram {
    std::string name;
    EditionKind kind;
    /// These two own what the rest points into.
    std::unique_ptr<EffectSpace> space;
    std::vector<Module> stages;

    std::vector<std::vector<TextFragment>> fragments;  ///< by stage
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

/// Works out the last five fields from the others.
void summarise(BuiltProgram& program);

/// Of all stages.
std::uint64_t effects_read(const BuiltProgram& program);
std::vector<RuntimeDefine> runtime_defines(const BuiltProgram& program);

}  // namespace shv::tool
