#pragma once

#include "link/linking.hpp"

namespace shv::tool {

/// How much of a resource every driver for that GLSL version has. Varyings and uniforms count in vec4s.
std::int64_t guaranteed(Resource resource, Version version, Stage stage);

/// Counts what `main` reaches. Past the project's `[limits]` is an error; without one, past the guarantee a warning.
void check_resources(const Linking& linking);

}  // namespace shv::tool
