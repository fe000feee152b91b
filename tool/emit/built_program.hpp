#pragma once

#include <memory>

#include "assign/interface.hpp"
#include "emit/fragments.hpp"

namespace shv::tool {

/// A program that has passed, with all that the outputs need.
struct BuiltProgram {
    std::string name;
    /// These two own what the rest points into.
    std::unique_ptr<EffectSpace> space;
    std::vector<AnalysedStage> stages;

    std::vector<std::vector<TextFragment>> fragments;  ///< by stage
    std::vector<FormRequirement> requirements;
    Interface interface;

    /// The bits of the effects that can change its text, the rules as they bear on those, and how many masks remain.
    std::uint64_t effect_bits = 0;
    Cond legal;
    std::uint64_t variants = 0;
    /// The conditions of the interface as C expressions; empty for those that have no short one.
    std::map<Cond, std::string> descriptions;
};

/// Works out the last four fields from the others.
void summarise(BuiltProgram& program);

}  // namespace shv::tool
