#pragma once

#include <cstdint>
#include <vector>

#include "base/condition/fact.hpp"
#include "front/preprocess/origins.hpp"
#include "glsl/version.hpp"

namespace shv::tool {

/// The start of a source line, which comes before `tokens[token]`.
struct LineStart {
    std::uint32_t token;
    Cond when;
    Origin origin;
};

struct ExtensionUse {
    std::uint32_t token;
    const Name* extension;
    const Name* behaviour;
};

struct RuntimeDefine {
    const Name* name;
    RuntimeValue value;
};

/// What the shader calls each thing that has another name in the text.
using Renames = std::map<std::string_view, std::string_view>;

struct LiftedKey {
    bool is_output;
    bool is_binding;
    std::string_view name;  ///< as the shader has it
    auto operator<=>(const LiftedKey&) const = default;
};
using LiftedNumbers = std::map<LiftedKey, Fact<std::int64_t>>;

inline bool is_invariant_pragma(const Token& token) {
    return token.kind() == TokenKind::directive && contains(token.name->text, "STDGL invariant");
}

/// One stage with includes and macros expanded, for all variants at once. A variant's text is the tokens whose
/// condition holds. The `#version` lines come first, then the `#extension` lines.
struct StageText {
    Stage stage = Stage::vertex;
    std::vector<Token> tokens;
    std::uint32_t version_count = 0;
    std::vector<ExtensionUse> extensions;
    std::vector<LineStart> lines;
    Fact<Version> version;
    /// What the source says, which a target takes the place of.
    Fact<Version> written_version{Cond::always(), {}};
    /// The shader's own locations and bindings, where the target has no way to write them.
    LiftedNumbers lifted_numbers;
    Renames renames;
    std::vector<RuntimeDefine> runtime_defines;  ///< those that it uses
    bool at_maximum = false;
    Origins origins;
    Token end;  ///< stands for the end of the file in messages

    std::vector<Fault> faults;
    std::uint64_t effects_read = 0;
    std::vector<Token> unknown_tests;  ///< macros that conditionals test and that nothing ever defines

    /// Appends a token or starts a line.
    void add(const Token& token) {
        if (token.kind() != TokenKind::line_start) return tokens.push_back(token);
        lines.push_back({static_cast<std::uint32_t>(tokens.size()), token.when, token.origin});
    }

    /// The run-time define whose value a token is part of, or null.
    [[nodiscard]] const RuntimeDefine* runtime_define_of(const Token& token) const {
        const Name* macro = runtime_defines.empty() ? nullptr : origins.project_macro_of(token.origin);
        const auto found = std::ranges::find(runtime_defines, macro, &RuntimeDefine::name);
        return found == runtime_defines.end() ? nullptr : &*found;
    }

    /// A token as the driver gets it. One macro takes the place of all the tokens of a run-time define's value.
    [[nodiscard]] std::string_view spelling(const Token& token, std::string& scratch) const {
        const RuntimeDefine* define = at_maximum ? runtime_define_of(token) : nullptr;
        if (define == nullptr) return token.name->text;
        const bool is_first = token.origin.offset == define->name->text.size() + 1;  // in "NAME value"
        if (!is_first) return {};
        // A parenthesis needed no space after a word, but the macro's name does.
        return scratch =
                   concat(token.is("(") && !token.spaced ? " " : "", pack::runtime_define_prefix, define->name->text);
    }

    /// Fills in `version_count` and `extensions` from the tokens.
    void index_heading(Names& names);
    [[nodiscard]] std::uint32_t heading_size() const {
        return version_count + static_cast<std::uint32_t>(extensions.size());
    }

    [[nodiscard]] Cond enables(std::string_view extension) const;
    [[nodiscard]] Cond makes_all_invariant() const;
    [[nodiscard]] std::string_view written_name(std::string_view name) const;

    [[nodiscard]] const Token& token_at(std::size_t index) const { return index < tokens.size() ? tokens[index] : end; }
    [[nodiscard]] Diagnostic error(std::size_t token, std::string message) const {
        return origins.error(token_at(token), std::move(message));
    }
};

}  // namespace shv::tool
