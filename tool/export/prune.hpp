#pragma once

#include <string>
#include <string_view>

namespace shv::tool {

/// A valid variant's text without the functions that `main` cannot reach, and with every line where it was. glslang
/// drops them too, but only after parsing them, which is much of its time.
std::string prune_functions(std::string_view text);

}  // namespace shv::tool
