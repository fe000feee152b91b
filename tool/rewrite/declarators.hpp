// Edits of global declarations. One declaration may list several names, which share its qualifiers and type.
#pragma once

#include "front/analysis/module.hpp"
#include "front/preprocess/edits.hpp"

namespace shv::tool {

/// Calls `visit` with each token of the qualifiers of a unit's declaration that is one of `words`.
template <class Visit>
void for_each_qualifier(const Module& module, const Unit& unit, std::string_view words, const Visit& visit) {
    const Specifier& specifier = *unit.specifier;
    for (std::uint32_t at = specifier.first; at < std::min(specifier.type_token, specifier.end); ++at) {
        if (is_among(module.text.tokens[at].name->text, words)) visit(at);
    }
}

void remove_qualifiers(Edits& edits, const Module& module, const Unit& unit, std::string_view words, Cond when);

/// Takes entries out of a declaration's `layout(...)`, and the whole of that if none is left. `where` says, for each
/// of the specifier's entries, in which variants it goes.
void remove_layout_entries(Edits& edits, const Specifier& specifier, const std::vector<Cond>& where);

/// Takes names out of their declarations, each in some variants, and a whole declaration where none is left.
void remove_declarators(Edits& edits, const Module& module, const std::map<const Unit*, Cond>& removed);

/// Adds code after the semicolon of the declaration that a unit is part of.
void insert_after_declaration(Edits& edits, const Module& module, const Unit& unit, Cond when, const std::string& code);

/// What the variable's struct is called. One that has no name gets one if several variables share it.
std::string name_of_struct(const Module& module, const Variable& variable);

/// Gives variables qualifiers of their own.
class Qualifier {
public:
    Qualifier(const Module& module, Edits& edits) : module_(module), edits_(edits) {}

    /// Puts `code` ahead of the variable's declaration. Unless that is its alone, `separate` must follow.
    void qualify(const Variable& variable, Cond when, std::string code, std::uint32_t forms = pack::every_form);

    /// Starts a new declaration at the variable: `uniform vec4 a, b;` becomes `uniform vec4 a; uniform vec4 b;`.
    void separate(const Variable& variable, Cond when, std::uint32_t forms = pack::every_form);

private:
    [[nodiscard]] bool leaves_its_struct(const Variable& variable) const;
    void end_struct(const Variable& variable, Cond when, std::uint32_t forms);

    const Module& module_;
    Edits& edits_;
    std::map<const Specifier*, Cond> named_structs_;
};

}  // namespace shv::tool
