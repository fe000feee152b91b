#pragma once

#include "emit/outputs.hpp"

namespace shv::tool {

/// Writes the files that differ from what is there. All are written under temporary names first and then renamed, so
/// a full disk or a read-only folder leaves the old set whole, and other builds into the folder wait their turn.
/// Throws Fatal.
void publish(const fs::path& folder, const Outputs& outputs);

}  // namespace shv::tool
