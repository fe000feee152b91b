#pragma once

#include "check/compiler/compiler.hpp"

namespace shv::tool {

/// Takes the first error out of a glslang log and puts it in the words that GLSL's users know.
CompileError first_error(std::string_view log, std::optional<std::size_t> shader);

/// Finds a call of a function that is never defined in the tree that glslang prints.
std::optional<CompileError> call_without_body(std::string_view tree, std::size_t shader);

}  // namespace shv::tool
