// Conditional changes to a stage's tokens. Every rewrite is expressed as these.
#pragma once

#include "front/preprocess/stage_text.hpp"

namespace shv::tool {

/// Is shown a text with its edits, from start to end. `forms` are those of pack::Form that have the piece.
class EditedTextReader {
public:
    virtual ~EditedTextReader() = default;

    virtual void added_lines(Cond when, std::string_view lines, std::uint32_t forms) = 0;
    virtual void line_start(const LineStart& line) = 0;
    /// Comes ahead of all the pieces that stand for one token. `when` is where there are any.
    virtual void token_start(std::uint32_t token, Cond when, bool spaced) = 0;
    virtual void added_code(Cond when, std::string_view code, std::uint32_t forms) = 0;
    virtual void kept_token(Cond when, std::uint32_t forms) = 0;
};

/// Positions are those before any change, so the order of the calls matters only between changes of one token.
class Edits {
public:
    /// `text` must outlive it.
    explicit Edits(const StageText& text);

    /// Later changes apply only in these variants.
    void restrict_to(Cond variants) { within_ = variants; }

    /// Where two replacements of a token overlap, the first wins. A removal wins over both.
    void replace(std::uint32_t token, Cond when, std::string code, std::uint32_t forms = pack::every_form);
    /// Takes out the tokens from `begin` up to `end`, and the lines that this empties. Directives among them stay.
    void remove(std::uint32_t begin, std::uint32_t end, Cond when);
    void remove(std::uint32_t token, Cond when);
    void insert_before(std::uint32_t token, Cond when, std::string code, std::uint32_t forms = pack::every_form);
    void insert_after(std::uint32_t token, Cond when, std::string code);

    /// Whole lines: after the `#extension` lines, ahead of all code, and after it.
    void add_directives(Cond when, std::string lines, std::uint32_t forms = pack::every_form);
    void prepend(Cond when, std::string lines);
    void append(Cond when, std::string lines);

    [[nodiscard]] bool empty() const { return edits_.empty() && removals_.empty(); }
    [[nodiscard]] const StageText& text() const { return *text_; }
    /// That of each change, with repeats.
    [[nodiscard]] std::vector<Cond> conditions() const;

    void show_to(EditedTextReader& reader) const;
    /// The text with the changes made. They must be for all forms.
    [[nodiscard]] StageText apply(Sources& sources) const;

private:
    /// In the order in which they come at one token.
    enum class Kind : std::uint8_t { directives, lines, before, replace, after };

    struct Edit {
        std::uint32_t token;
        Kind kind;
        Cond when;
        std::string text;
        std::uint32_t forms;
    };

    struct Removal {
        std::uint32_t begin;
        std::uint32_t end;
        Cond when;
    };

    void add(Edit edit);
    /// For each token, where it is taken out.
    [[nodiscard]] std::vector<Cond> removed_tokens() const;

    const StageText* text_;
    std::uint32_t first_code_;
    Cond within_ = Cond::always();
    std::vector<Edit> edits_;
    std::vector<Removal> removals_;
};

}  // namespace shv::tool
