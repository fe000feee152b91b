// One stage, resolved: its tokens, what it declares, and what each name in it stands for, in all variants at once.
// Everything that rewrites or inspects a shader asks a Module, so that nothing has to guess from tokens.
#pragma once

#include <map>
#include <memory>

#include "front/analysis/model.hpp"
#include "front/analysis/obligations.hpp"

namespace shv::tool {

/// A name outside its declaration, and what it stands for in `when`. A token has one for each of its meanings.
struct Reference {
    enum class Kind : std::uint8_t {
        variable,
        member,  ///< it follows a dot; `variable` is null if the struct is not certain
        structure,
        builtin,  ///< it starts with gl_
        undeclared,
    };

    std::uint32_t token;
    Kind kind;
    Cond when;
    const Variable* variable;
    const Unit* unit;  ///< that it is part of
};

/// A call of a function, the shader's own or a built-in one. Constructors are not listed.
struct Call {
    std::uint32_t token;  ///< the function's name
    Cond when;
    const Item* arguments;  ///< the opening parenthesis
    /// The shader's own functions that take as many arguments, by their first headers.
    std::vector<Case<Function*>> overloads;
};

/// The tokens of a declaration of globals that are no part of the interface, and that the interface does not need.
struct PrivateText {
    Cond when;
    std::uint32_t begin;
    std::uint32_t end;
};

/// The tokens of a global prototype or function.
struct FunctionText {
    Cond when;
    std::uint32_t index;
    std::uint32_t begin;
    std::uint32_t header_end;  ///< one past its `{` or `;`
    std::uint32_t end;
};

struct Module {
    StageText text;
    std::unique_ptr<Syntax> syntax;
    Model model;
    /// All four are in text order.
    std::vector<Reference> references;
    std::vector<Call> calls;
    std::vector<FunctionText> function_texts;
    std::vector<PrivateText> private_texts;

    /// By index: the functions that each one may call, and those that matter even where nothing calls them.
    std::vector<std::vector<std::uint32_t>> callees;
    std::vector<std::uint32_t> always_declared;
    std::map<std::string_view, Cond> builtins_used;
    /// The highest constant index of each built-in array, and where some index is no constant.
    std::map<std::string_view, Fact<Value>> builtin_indices;
    std::map<std::string_view, Cond> builtins_indexed_freely;
    /// The `invariant gl_...;` statements, with their tokens.
    std::map<std::string_view, std::vector<Case<std::uint32_t>>> invariant_builtins;
    /// Where it writes two of gl_FragColor, gl_FragData and its own outputs, which no version allows.
    Cond mixes_outputs;
    /// The variants with text that the parser could not read, of which nothing here is complete.
    Cond unparsed;
    /// Where a fault may show only when the functions are linked, such as recursion.
    Cond needs_functions_linked;
    /// Some array of the interface gets its size from indices in the code, and the compiler must see them.
    bool sized_by_use = false;
    /// Some call may go to a function that has only a prototype.
    bool may_lack_bodies = false;

    std::vector<Obligation> obligations;
    /// Faults that drivers report and glslang does not.
    std::vector<Fault> driver_faults;
    /// Faults whose variants are kept from glslang.
    std::vector<Fault> early_faults;

    /// Those of the tokens from `begin` up to `end`.
    [[nodiscard]] std::span<const Reference> references_in(std::uint32_t begin, std::uint32_t end) const;
    [[nodiscard]] std::span<const Reference> references_at(std::uint32_t token) const {
        return references_in(token, token + 1);
    }
    [[nodiscard]] std::span<const Call> calls_in(std::uint32_t begin, std::uint32_t end) const;
    [[nodiscard]] std::uint32_t index_of(const Item& item) const {
        return static_cast<std::uint32_t>(item.token - text.tokens.data());
    }
    /// Where the stage names a built-in variable.
    [[nodiscard]] Cond uses(std::string_view builtin) const;

    /// Calls `visit(token, where)` for all that a constant expression is made from: its own tokens, and those of the
    /// initializers of the constants that it names, at any depth.
    void for_each_source_token(Expression expression, Cond when,
                               const std::function<void(const Token&, Cond)>& visit) const;
};

}  // namespace shv::tool
