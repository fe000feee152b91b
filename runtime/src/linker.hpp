// Turns a variant of a pack into a GL program.
#pragma once

#include "state.hpp"

namespace shv::detail {

/// Equal for variants that can share a GL program.
std::uint64_t text_key(Source source, Mask mask);

/// Hands an idle variant to the driver, or takes it from the cache.
void start_link(const LibraryState& library, Source source, LinkedProgram& variant);

/// Whether `finish_link` would not have to wait, as far as the driver can tell.
bool is_ready(const Gl& gl, const LinkedProgram& variant);

/// Returns whether it has linked. If not, the variant has failed and has the driver's messages.
bool finish_link(const LibraryState& library, Source source, LinkedProgram& variant);

/// Fills in where a variant's uniforms are, and gives it its values and the bindings that its text lacks.
void bind_interface(ProgramState& program, LinkedProgram& variant);

/// Deletes what the variant has in GL, if `gl` is not null, and makes it idle.
void unlink(const Gl* gl, LinkedProgram& variant);

}  // namespace shv::detail
