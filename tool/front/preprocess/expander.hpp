// Macro expansion by C's rules, on tokens that each carry a condition.
//
// A name with several live definitions is replaced by one copy per definition, each under its own condition. The
// copies stand in a row, and since their conditions exclude each other every variant sees only its own. A call takes
// its arguments from the tokens ahead only in its own variants; the others still see those tokens.
//
// Expansion ends because each token remembers the macros that produced it, and those do not expand it again.
#pragma once

#include <deque>
#include <functional>
#include <optional>
#include <vector>

#include "front/preprocess/macros.hpp"

namespace shv::tool {

class Expander {
public:
    enum class Lookahead : std::uint8_t { for_parenthesis, for_arguments };

    struct Input {
        std::deque<Token> tokens;
        /// Appends another line to `tokens` for a call that runs past them; false if there is none.
        std::function<bool(Lookahead)> refill;
        /// In `#if`, `defined` is an operator.
        bool is_condition = false;
    };

    /// `line_at` gives the value of `__LINE__`.
    Expander(MacroTable& macros, Names& names, StageText& text, std::function<std::int64_t(Origin)> line_at);

    /// Expands all of `input` onto the end of `output`.
    void expand(Input& input, std::vector<Token>& output);

    /// Where a name that a conditional asks about is a macro.
    Cond is_defined(const Token& name);

    /// Charges work against the limit on tokens.
    void spend(std::size_t tokens);

private:
    using Tokens = std::vector<Token>;

    struct Call {
        std::vector<Tokens> arguments;
        std::size_t length = 0;  // of the input that it spans
        std::uint32_t hidden = 0;
    };

    struct HiddenSet {
        const Name* macro;
        std::uint32_t rest;
    };

    void expand_name(const Token& name, const Macro& macro, Input& input, Tokens& output);
    void expand_defined(const Token& keyword, Input& input, Tokens& output);
    std::optional<Call> collect_call(const Token& name, const Macro& macro, Input& input, Tokens& output);
    bool check_call(const Token& name, const Macro& macro, Call& call);
    Tokens substitute(const Token& name, const Macro& macro, const Call& call, bool is_condition);
    void paste(Tokens& tokens, std::size_t right);
    const Name* stringify(const Tokens& argument);
    void refuse_test(const Token& name, Cond when, const Macro& macro);
    void fault(const Token& at, Cond when, std::string message);

    [[nodiscard]] bool is_hidden(std::uint32_t set, const Name* macro) const;
    std::uint32_t hide(std::uint32_t set, const Name* macro);
    std::uint32_t unite(std::uint32_t a, std::uint32_t b);
    std::uint32_t common(std::uint32_t a, std::uint32_t b);

    MacroTable& macros_;
    Names& names_;
    StageText& text_;
    std::function<std::int64_t(Origin)> line_at_;
    std::vector<HiddenSet> hidden_sets_{{nullptr, 0}};
    const Name* zero_;
    const Name* one_;
    std::size_t spent_ = 0;
    std::size_t depth_ = 0;
};

}  // namespace shv::tool
