// What the specifications say about the names of built-in functions.
#pragma once

#include <string_view>

#include "glsl/version.hpp"

namespace shv::tool {

/// Whether the version has a function of this name without any extension.
bool is_core_function(std::string_view name, Version version);

/// Whether some version, or one of the extensions with few functions, has a function of this name.
bool is_listed_function(std::string_view name);

/// True for every built-in function of any version or extension, and for some other names too.
bool may_be_builtin_function(std::string_view name);

/// False only if the extension certainly has no function of this name.
bool may_provide(std::string_view extension, std::string_view function);

/// The beginnings of all the words that an extension gives a meaning, between spaces. Empty unless the extension is
/// known to do nothing but add words.
std::string_view words_of(std::string_view extension);

/// Whether a built-in function has an argument that must be a constant or lie in a range.
bool checks_argument_values(std::string_view function);

}  // namespace shv::tool
