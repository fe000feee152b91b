#pragma once

#include "front/analysis/module.hpp"
#include "front/preprocess/macros.hpp"

namespace shv::tool {

/// What is known about a program for one target. It is there after errors too.
struct Checked {
    std::string name;
    EditionKind kind;
    /// It owns the conditions of all the rest.
    std::unique_ptr<EffectSpace> space;
    std::vector<Module> stages;
    std::vector<Fault> faults;
};

/// The variants that have an error.
inline Cond failing(const std::vector<Fault>& faults) {
    Cond when;
    for (const Fault& fault : faults) {
        if (fault.diagnostic.severity == Severity::error) when |= fault.when;
    }
    return when;
}

}  // namespace shv::tool
