// A pass reads one resolved stage and adds edits. rewrite.cpp lists the passes.
#pragma once

#include "front/preprocess/edits.hpp"
#include "rewrite/rewrite.hpp"

namespace shv::tool {

/// One stage on its way to a dialect: what the passes read, and what they have asked for so far.
class Rewriting {
public:
    Rewriting(std::span<const Module> stages, std::size_t position, EffectSpace& effect_space, Names& names);

    /// A name that nothing in the program has: `wanted`, or that with a number. It is the same in every stage.
    std::string_view unused_name(std::string_view wanted);
    /// The same, for what the shader calls `name`. Reflection goes on using `name`.
    std::string_view new_name(std::string_view name, std::string_view wanted);
    /// What a global is called after the renames so far.
    [[nodiscard]] std::string_view current_name(const Variable& variable) const;

    /// Asks for an `#extension` line. An empty name asks for nothing.
    void need_extension(std::string_view extension, Cond when);
    /// Adds code to the start and end of a new `main`, which calls the shader's own.
    void run_before_main(Cond when, std::string code) { before_main.push_back({when, std::move(code)}); }
    void run_after_main(Cond when, std::string code) { after_main.push_back({when, std::move(code)}); }

    [[nodiscard]] bool is(Stage stage) const { return text.stage == stage; }
    /// Where the shader was written for a version that satisfies `test`.
    template <class Test>
    [[nodiscard]] Cond written_for(const Test& test) const {
        return text.written_version.where(test);
    }

    /// The stage's text with all that the passes have asked for.
    [[nodiscard]] StageText result(Sources& sources) const;
    [[nodiscard]] bool has_changes() const { return !edits.empty() || !faults.empty(); }

    std::span<const Module> program;
    std::size_t index;
    const Module& module;
    const StageText& text;
    EffectSpace& space;
    Dialect target;
    /// False if `target` is only the shader's own version.
    bool has_target = false;

    Edits edits;
    std::vector<Fault> faults;
    LiftedNumbers lifted_numbers;
    std::map<std::string_view, Cond> needed_extensions;
    std::vector<Case<std::string>> before_main;
    std::vector<Case<std::string>> after_main;
    /// By the token of its declaration.
    std::map<std::uint32_t, std::string_view> renamed_variables;

private:
    Names& names_;
    std::map<std::string, std::string_view, std::less<>> unused_names_;
    std::map<std::string_view, std::string_view> renames_;
};

void match_varyings_by_name(Rewriting& stage);
void free_names(Rewriting& stage);
void lift_numbers(Rewriting& stage);
void respell_precisions(Rewriting& stage);
void respell_qualifiers(Rewriting& stage);
void match_invariance(Rewriting& stage);
void respell_sampling(Rewriting& stage);
void respell_outputs(Rewriting& stage);
void place_outputs(Rewriting& stage);
void drop_float_suffixes(Rewriting& stage);
void respell_extensions(Rewriting& stage);
void wrap_main(Rewriting& stage);

/// Whether it is `texture2D`, `shadow2DProjLod`, `textureCubeLodEXT` or one of their kin.
bool is_legacy_lookup(std::string_view function);
/// Whether `respell_sampling` may write a call of this function.
bool is_written_lookup(std::string_view function, const Dialect& target);

/// Where a call goes to one of the shader's own functions, and not to a built-in one of the same name.
Cond calls_own_function(const Module& module, const Call& call);

}  // namespace shv::tool
