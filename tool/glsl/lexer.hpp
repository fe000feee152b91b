#pragma once

#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "glsl/names.hpp"

namespace shv::tool {

struct Lexeme {
    const Name* name;
    std::uint32_t offset;  ///< in the text as it was saved
    bool spaced;           ///< white space or a comment comes before it
};

struct Lexed {
    /// Each line that has tokens opens with a `line_start` at the offset of its first token.
    std::vector<Lexeme> lexemes;
    std::optional<std::uint32_t> unclosed_comment;
};

/// Cuts text into preprocessing tokens, after joining continued lines. Accepts anything, since dead branches may
/// hold anything.
Lexed lex(std::string_view text, Names& names);

/// The tokens of a piece of text, without `line_start` marks.
std::vector<Lexeme> lex_inline(std::string_view text, Names& names);

/// Whether two tokens written side by side would be read as something else.
bool would_join(std::string_view left, std::string_view right);

}  // namespace shv::tool
