// The changes that put assigned locations and bindings into a program's text.
#pragma once

#include <string>

#include "bind/bindings.hpp"
#include "front/preprocess/edits.hpp"

namespace shv::tool {

struct FormRequirement {
    Cond when;
    pack::Form form;
    std::uint32_t es_version;
    std::string extensions;
};

struct LayoutEdits {
    std::vector<Edits> by_stage;
    std::vector<FormRequirement> requirements;
};

LayoutEdits plan_layout_edits(std::span<const Module> stages, const Bindings& bindings);

}  // namespace shv::tool
