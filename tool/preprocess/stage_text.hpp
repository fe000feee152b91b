#pragma once

#include <cstdint>
#include <vector>

#include "condition/fact.hpp"
#include "preprocess/origins.hpp"
#include "preprocess/version.hpp"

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

/// One stage with includes and macros expanded, for all variants at once. A variant's text is the tokens whose
/// condition holds. The `#version` lines come first, then the `#extension` lines.
struct StageText {
    Stage stage = Stage::vertex;
    std::vector<Token> tokens;
    std::uint32_t version_count = 0;
    std::vector<ExtensionUse> extensions;
    std::vector<LineStart> lines;
    Fact<Version> version;
    Origins origins;
    Token end;  ///< stands for the end of the file in messages

    std::vector<Fault> faults;
    std::uint64_t effects_read = 0;
    std::vector<Token> unknown_tests;  ///< macros that conditionals test and that nothing ever defines

    [[nodiscard]] const Token& token_at(std::size_t index) const { return index < tokens.size() ? tokens[index] : end; }
    [[nodiscard]] Diagnostic error(std::size_t token, std::string message) const {
        return origins.error(token_at(token), std::move(message));
    }
};

}  // namespace shv::tool
