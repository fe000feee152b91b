// What the analysis hands to validation.
//
// An obligation is a set of variants in which one piece of the shader means the same. The analysis guarantees that
// every variant that fails lies in an obligation whose variants all fail. So once each obligation has one variant
// that passes, all variants pass.
#pragma once

#include <cstdint>
#include <string_view>
#include <vector>

#include "base/condition/cond.hpp"
#include "base/support/rule_switch.hpp"

namespace shv::tool {

struct Obligation {
    static constexpr std::uint32_t global = ~std::uint32_t{0};

    Cond when;
    /// The tokens at which the compiler may report its failure.
    std::uint32_t first = 0;
    std::uint32_t last = 0;
    /// The function whose text it is about.
    std::uint32_t function = global;
    /// Only a compile with all function bodies, and a link, can meet it. Its failure may come without a line.
    bool whole = false;
    /// The parser did not understand it. If it passes even so, nothing else about these variants can be trusted.
    bool unknown = false;
};

/// The ways in which one piece of GLSL depends on another. Tests switch each off to show that it is needed.
enum class CoverRule : std::uint8_t {
    names,
    redefinition,
    overloads,
    arguments,
    second_header,
    recursion,
    missing_body,
    missing_main,
    return_type,
    missing_return,
    statement_context,
    switch_labels,
    switch_order,
    members,
    empty_aggregate,
    constructors,
    struct_traits,
    constness,
    constant_values,
    array_length,
    implicit_sizes,
    use_before_redeclaration,
    builtin_blocks,
    exclusive_outputs,
    es_outputs,
    locations,
    member_offsets,
    atomic_offsets,
    captures,
    default_precision,
    layout_defaults,
    stage_layout,
    barriers,
    extensions,
    version,
    unknown_syntax,
    cross_stage,
    count,
};

}  // namespace shv::tool
