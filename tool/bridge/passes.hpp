#pragma once

#include "preprocess/editor.hpp"

namespace shv::tool {

/// One stage on its way to a target.
struct Bridging {
    StageText& text;
    const Settings& settings;
    Version target;
    bool for_spirv;
    TextEditor editor;

    /// The nearest token before and after one that some of its variants have; the end of the file if there is none.
    [[nodiscard]] const Token& before(std::size_t at) const;
    [[nodiscard]] const Token& after(std::size_t at) const;

    /// Puts `code` in place of the parenthesis that closes the call whose name is at `at`.
    void close_call(std::size_t at, Cond when, std::string_view code);

    /// Whether the tokens from `at` on are these, in all variants of the first. "*" stands for any one token.
    [[nodiscard]] bool matches(std::size_t at, std::initializer_list<std::string_view> spellings) const;
    void remove(std::size_t at, std::size_t count);

    /// The position of the name in `[precision] type name` from `at` on.
    [[nodiscard]] std::size_t declared_name(std::size_t at) const;
};

/// Takes out the locations and bindings that the target cannot write, and passes their numbers on to the runtime.
void lift_numbers(Bridging& bridging);

/// For targets with `in`, `out` and `texture`, and for those without.
void modernise(Bridging& bridging);
void antiquate(Bridging& bridging);

/// What a legacy texture function is called today; empty for any other name.
std::string modern_texture_function(std::string_view name);

}  // namespace shv::tool
