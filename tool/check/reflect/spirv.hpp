// Every call of SPIRV-Cross.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include "check/compiler/compiler.hpp"
#include "front/analysis/model.hpp"

namespace shv::tool {

/// A variable or member of one compiled variant.
struct Reflected {
    std::string name;  ///< a block's is that of its type
    Storage storage = Storage::member;
    std::vector<std::int64_t> sizes;  ///< outermost first; 0 where the buffer decides
    std::optional<std::int64_t> location;
    std::optional<std::int64_t> component;
    std::optional<std::int64_t> binding;
    std::optional<std::int64_t> offset;
    std::vector<Reflected> members;
};

/// The module's uniforms, blocks, inputs and outputs. Storage blocks count as `uniform`.
std::vector<Reflected> reflect(Spirv module);

}  // namespace shv::tool
