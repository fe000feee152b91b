#pragma once

#include "preprocess/stage_text.hpp"

namespace shv::tool {

/// Collects changes to a stage's tokens, and makes them all at once. Positions are those before any change.
class TextEditor {
public:
    TextEditor(StageText& text, Sources& sources) : text_(text), sources_(sources) {}

    /// In `when`, puts `code` in place of a token. Where two changes of one token overlap, the first wins.
    void replace(std::size_t token, Cond when, std::string_view code);

    /// Adds lines ahead of all code, and after it.
    void prepend(Cond when, std::string_view lines) { add(before_, when, lines); }
    void append(Cond when, std::string_view lines) { add(after_, when, lines); }

    void apply() &&;

private:
    struct Replacement {
        std::size_t token;
        Cond when;
        const SourceFile* code;
    };

    void add(std::vector<Token>& tokens, Cond when, std::string_view lines);

    StageText& text_;
    Sources& sources_;
    std::vector<Replacement> replacements_;
    std::vector<Token> before_;  // both with their line starts
    std::vector<Token> after_;
};

}  // namespace shv::tool
