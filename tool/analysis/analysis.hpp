#pragma once

#include <map>
#include <memory>
#include <unordered_map>

#include "analysis/model.hpp"
#include "analysis/obligations.hpp"

namespace shv::tool {

/// The tokens of a global prototype or function.
struct FunctionText {
    Cond when;
    std::uint32_t index;
    std::uint32_t begin;
    std::uint32_t header_end;  ///< one past its `{` or `;`
    std::uint32_t end;
};

struct Analysis {
    std::unique_ptr<Syntax> syntax;
    Model model;
    std::vector<Obligation> obligations;
    /// For each token that is a name: where it means nothing that the shader declared.
    std::unordered_map<std::uint32_t, Cond> undeclared;
    /// Faults that drivers report and glslang does not.
    std::vector<Fault> driver_faults;
    /// Faults whose variants are kept from glslang.
    std::vector<Fault> early_faults;
    /// In text order.
    std::vector<FunctionText> function_texts;
    /// By index: the functions that each one may call, and those that matter even where nothing calls them.
    std::vector<std::vector<std::uint32_t>> callees;
    std::vector<std::uint32_t> always_declared;
    std::map<std::string_view, Cond> builtins_used;
    /// The `invariant gl_...;` statements, with their tokens.
    std::map<std::string_view, std::vector<Case<std::uint32_t>>> invariant_builtins;
    /// Some array of the interface gets its size from the indices that the code uses.
    bool sized_by_use = false;
    /// Some call may go to a function that has only a prototype.
    bool may_lack_bodies = false;
};

/// Parses a stage and works out its obligations and its interface. The result points into `text`.
/// Throws Fatal past a limit.
std::unique_ptr<Analysis> analyse(const StageText& text, Names& names, CoverRules switched_off = {});

}  // namespace shv::tool
