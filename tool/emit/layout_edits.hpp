// The changes that put assigned locations and bindings into a program's text.
#pragma once

#include <string>

#include "assign/assign.hpp"

namespace shv::tool {

struct Edit {
    enum class Kind : std::uint8_t {
        lines_before,  ///< whole lines, ahead of the line that the token is on
        replace,
        before,
    };

    std::uint32_t token;
    Kind kind;
    Cond when;
    std::string text;
    std::uint32_t forms = pack::every_form;
};

struct FormRequirement {
    Cond when;
    pack::Form form;
    std::uint32_t es_version;
    std::string extensions;
};

struct LayoutEdits {
    std::vector<std::vector<Edit>> by_stage;  ///< each sorted by token and kind
    std::vector<FormRequirement> requirements;
};

LayoutEdits plan_layout_edits(std::span<const Module> stages, const Assignments& assignments);

}  // namespace shv::tool
