#pragma once

#include "driver/program.hpp"

namespace shv::tool {

struct EditionResult {
    BuiltProgram built;  ///< whole only if no diagnostic is an error
    Diagnostics diagnostics;
    std::size_t compiles = 0;
    bool read_completely = false;
};

/// The pipeline. `settings` must outlive the result.
EditionResult build_edition(const ProgramEntry& entry, const Settings& settings, EditionKind kind, Inputs& files,
                            const BuildContext& context);

}  // namespace shv::tool
