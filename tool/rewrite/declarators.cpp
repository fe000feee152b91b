#include "rewrite/declarators.hpp"

#include <set>

namespace shv::tool {
namespace {

bool ends_declaration(const Unit& unit) {
    return unit.kind == Unit::Kind::bare_declaration ||
           (unit.kind == Unit::Kind::punctuation && unit.frame->kind == Frame::Kind::after_declarator);
}

/// Calls `visit` with the units of one declaration, from `first` to its semicolon in each variant.
template <class Visit>
void for_each_part(const Module& module, const Unit& first, const Visit& visit) {
    Cond open = first.when;
    const Unit* end = module.syntax->units.data() + module.syntax->units.size();
    for (const Unit* unit = &first; unit != end && open.possible(); ++unit) {
        if (unit->specifier != first.specifier || !unit->when.meets(open)) continue;
        visit(*unit, unit->when & open);
        if (ends_declaration(*unit)) open -= unit->when;
    }
}

}  // namespace

void remove_qualifiers(Edits& edits, const Module& module, const Unit& unit, std::string_view words, Cond when) {
    for_each_qualifier(module, unit, words, [&](std::uint32_t token) { edits.remove(token, when); });
}

void remove_layout_entries(Edits& edits, const Specifier& specifier, const std::vector<Cond>& where) {
    const std::vector<LayoutEntry>& entries = specifier.layout;
    for (std::size_t first = 0, end = 0; first < entries.size(); first = end) {
        Cond none_kept = Cond::always();
        for (end = first; end < entries.size() && entries[end].opener == entries[first].opener; ++end) {
            edits.remove(entries[end].begin, entries[end].end, where[end]);
            if (end > first) edits.remove(entries[end - 1].end, where[end] | none_kept);
            none_kept &= where[end];
        }
        edits.remove(entries[first].opener, entries[end - 1].end + 1, none_kept);
    }
}

void remove_declarators(Edits& edits, const Module& module, const std::map<const Unit*, Cond>& removed) {
    std::set<const Specifier*> touched;
    for (const auto& [unit, when] : removed) touched.insert(unit->specifier);
    for (const Unit& first : module.syntax->units) {
        const bool declares = first.kind == Unit::Kind::variable || first.kind == Unit::Kind::requalification ||
                              first.kind == Unit::Kind::bare_declaration;
        if (!declares || first.declarator.comma != no_token || !touched.contains(first.specifier)) continue;
        Cond none_kept = first.when;
        for_each_part(module, first, [&](const Unit& unit, Cond when) {
            if (unit.kind != Unit::Kind::punctuation) {
                const auto found = removed.find(&unit);
                const Cond goes = found == removed.end() ? Cond::never() : found->second & when;
                const Declarator& declarator = unit.declarator;
                if (declarator.name != nullptr) edits.remove(declarator.token, unit.end, goes);
                if (declarator.comma != no_token) edits.remove(declarator.comma, when & (goes | none_kept));
                none_kept -= when - goes;
            }
            if (ends_declaration(unit)) edits.remove(first.specifier->first, unit.end, when & none_kept);
        });
    }
}

void insert_after_declaration(Edits& edits, const Module& module, const Unit& unit, Cond when,
                              const std::string& code) {
    for_each_part(module, unit, [&](const Unit& part, Cond here) {
        if (ends_declaration(part)) edits.insert_after(part.end - 1, here & when, code);
    });
}

std::string name_of_struct(const Module& module, const Variable& variable) {
    if (!variable.type->name.empty()) return std::string(variable.type->name);
    std::set<std::string_view> sharers;
    for (const Variable* other : module.model.interface) {
        if (other->unit->specifier == variable.unit->specifier) sharers.insert(other->link_name());
    }
    return sharers.size() < 2 ? "" : concat("shv_struct_", *sharers.begin());
}

/// Mesa makes a location part of a struct that the same declaration defines, which then differs from another stage's.
bool Qualifier::leaves_its_struct(const Variable& variable) const {
    const Specifier& specifier = variable.specifier();
    return specifier.body == Specifier::Body::structure && specifier.sizes.empty() &&
           !name_of_struct(module_, variable).empty();
}

/// Turns `uniform struct S {...} s` into `struct S {...}; s`.
void Qualifier::end_struct(const Variable& variable, Cond when, std::uint32_t forms) {
    const auto& tokens = module_.text.tokens;
    for (std::uint32_t at = variable.specifier().first; at < variable.specifier().type_token; ++at) {
        if (tokens[at].kind() != TokenKind::directive) edits_.replace(at, when, "", forms);
    }
    for (std::uint32_t at = variable.token - 1; at > 0 && when.possible(); --at) {
        if (!tokens[at].is("}")) continue;
        edits_.replace(at, when & tokens[at].when, "};", forms);
        when -= tokens[at].when;
    }
}

void Qualifier::qualify(const Variable& variable, Cond when, std::string code, std::uint32_t forms) {
    const bool is_first = variable.unit->declarator.comma == no_token && !leaves_its_struct(variable);
    edits_.insert_before(is_first ? variable.specifier().first : variable.token, when, std::move(code), forms);
}

void Qualifier::separate(const Variable& variable, Cond when, std::uint32_t forms) {
    const Specifier& specifier = variable.specifier();
    const std::uint32_t comma = variable.unit->declarator.comma;
    if (!when.possible() || (comma == no_token && !leaves_its_struct(variable))) return;
    comma == no_token ? end_struct(variable, when, forms) : edits_.replace(comma, when, ";", forms);
    std::string scratch;
    const bool defines_struct = specifier.body == Specifier::Body::structure;
    for (std::uint32_t at = specifier.first; at < (defines_struct ? specifier.type_token : specifier.end); ++at) {
        const Token& token = module_.text.tokens[at];
        if (token.kind() != TokenKind::directive)
            qualify(variable, when & token.when, concat(module_.text.spelling(token, scratch), ' '), forms);
    }
    if (!defines_struct) return;
    const std::string name = name_of_struct(module_, variable);
    if (variable.type->name.empty()) {
        Cond& named = named_structs_[&specifier];
        edits_.insert_before(specifier.end - 1, when - named, concat(' ', name, ' '), forms);
        named |= when;
    }
    qualify(variable, when, name + ' ', forms);
}

}  // namespace shv::tool
