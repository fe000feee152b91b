#pragma once

#include <span>

#include "driver/program.hpp"

namespace shv::tool {

/// One diagnostic for each distinct fault, with the variants that it is about. A fault that leaves every mask
/// working on some driver is a warning. `complete` is false if more variants may fail than were found.
Diagnostics report_faults(const std::vector<Fault>& faults, bool complete, const std::string& program,
                          const EffectSpace& space);

Reach whole_program(const std::string& program, const EffectSpace& space);

/// Warnings about tested macros that look like misspelt effects, and about effects that no program reads.
Diagnostics check_tested_macros(const BuiltProgram& program);
Diagnostics check_effect_use(const Project& project, std::span<const ProgramResult> results);

}  // namespace shv::tool
