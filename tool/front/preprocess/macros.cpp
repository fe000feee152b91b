#include "front/preprocess/macros.hpp"

#include <algorithm>

#include "base/condition/queries.hpp"
#include "front/preprocess/branch_effects.hpp"

namespace shv::tool {
namespace {

/// Reads `(a, b, ...)` from the front of `line` and drops it.
std::optional<std::string> parse_parameters(std::span<const Lexeme>& line, Names& names, Macro& macro) {
    std::size_t at = 1;
    const auto next_is = [&](std::string_view text) { return at < line.size() && line[at].name->is(text); };
    for (bool more = !next_is(")"); more; at += more ? 1 : 0) {
        macro.variadic = next_is("...");
        if (at == line.size() || !(macro.variadic || line[at].name->is_identifier()))
            return "expected a parameter name";
        const Name* parameter = macro.variadic ? names.intern("__VA_ARGS__") : line[at].name;
        if (macro.parameter(parameter) >= 0) return concat("parameter '", parameter->text, "' is listed twice");
        macro.parameters.push_back(parameter);
        ++at;
        more = !macro.variadic && next_is(",");
    }
    if (!next_is(")")) return "expected ')' after the macro's parameters";
    line = line.subspan(at + 1);
    return {};
}

}  // namespace

int Macro::parameter(const Name* candidate) const {
    const auto found = std::ranges::find(parameters, candidate);
    return found == parameters.end() ? -1 : static_cast<int>(found - parameters.begin());
}

bool Macro::same_as(const Macro& other) const {
    return takes_arguments == other.takes_arguments && parameters == other.parameters &&
           std::ranges::equal(body, other.body, [](const Lexeme& a, const Lexeme& b) {
               return a.name == b.name && a.spaced == b.spaced;
           });
}

std::optional<std::string> parse_macro(std::span<const Lexeme> line, Names& names, Macro& macro) {
    if (line.empty() || !line[0].name->is_identifier()) return "expected a macro name";
    macro.name = line[0].name;
    line = line.subspan(1);
    macro.takes_arguments = !line.empty() && line[0].name->is("(") && !line[0].spaced;
    if (macro.takes_arguments) {
        if (auto error = parse_parameters(line, names, macro)) return error;
    }
    if (line.empty()) return {};
    if (line.front().name->is("##") || line.back().name->is("##")) return "'##' cannot be at either end of a macro";
    macro.body.assign(line.begin(), line.end());
    macro.body[0].spaced = false;
    macro.uses_spelling = std::ranges::any_of(line, [](const Lexeme& lexeme) {
        return lexeme.name->is("#") || lexeme.name->is("##") || lexeme.name->is("__VA_OPT__");
    });
    return {};
}

MacroTable::MacroTable(EffectSpace& space, Names& names, std::span<const Define> defines, EditionKind kind)
    : space_(space), names_(names), is_uber_(kind.is_uber), has_target_(kind.target != nullptr) {
    for (const Define& define : defines) {
        const std::string& text = define.runtime && kind.at_maximum ? define.runtime->largest : *define.text;
        Macro& macro = macros_.emplace_back();
        if (auto error = parse_macro(lex_inline(concat(define.name, ' ', text), names), names, macro))
            throw Fatal(define.place, *error);
        if (define.runtime) macro.runtime = {macro.name, *define.runtime};
        entries_[macro.name] = {{Cond::always(), &macro}, nullptr, nullptr, true};
    }
    for (const Effect& effect : space.settings().effects) {
        for (const std::string& macro : effect.macros) entries_[names.intern(macro)].effect = &effect;
    }
    for (const Derived& derived : space.settings().derived) entries_[names.intern(derived.name)].derived = &derived;
}

const MacroTable::Definitions* MacroTable::find_slowly(const Name* name) {
    Entry& entry = entries_[name];
    // A driver's macro is not stored, since a later #version changes it.
    entry.stored = entry.derived != nullptr || entry.effect != nullptr;
    if (entry.derived != nullptr) {
        const Cond when = space_.holds(*entry.derived);
        effects_read_ |= mask_of(support(when));
        entry.definitions = {when, constant(name, "1")};
    } else {
        entry.definitions = entry.stored ? effect_definitions(name, *entry.effect) : driver_definitions(name);
    }
    if (entry.stored) entry.definitions.add(!entry.definitions.domain(), nullptr);
    return &entry.definitions;
}

MacroTable::Definitions MacroTable::effect_definitions(const Name* name, const Effect& effect) {
    effects_read_ |= effect.mask();
    std::map<std::string, const Macro*> made;  // equal texts must not fork a use
    const auto macro_for = [&](const std::string& text) {
        if (const auto known = made.find(text); known != made.end()) return known->second;
        Macro* macro = constant(name, text);
        if (effect.mode != Mode::define) macro->branch_effect = &effect;
        return made[text] = macro;
    };
    if (effect.mode == Mode::dynamic || (effect.mode == Mode::constant && is_uber_)) {
        const std::string_view mask =
            effect.mode == Mode::dynamic ? std::string_view(space_.settings().dynamic_mask) : "";
        return version().map([&](Version v) { return macro_for(dynamic_text(effect, name->text, mask, v)); });
    }
    if (effect.mode == Mode::constant) {
        Definitions definitions;
        for (const auto& [when, v] : version()) {
            for (const auto& [here, index] : space_.index_of(effect).within(when))
                definitions.add(here, macro_for(constant_text(effect, name->text, index, v)));
        }
        return definitions;
    }
    return space_.index_of(effect).map([&](std::size_t index) {
        const std::optional<std::string> text = effect.text_of(name->text, index);
        return text ? macro_for(*text) : nullptr;
    });
}

MacroTable::Definitions MacroTable::driver_definitions(const Name* name) {
    if (name->is("GL_ES") && version_.where([](Version v) { return !v.stated; }).possible()) {
        space_.driver_defines(name->text);
    }
    Definitions definitions;
    for (const auto& [when, v] : version()) {
        Cond defined;
        if (name->is("GL_ES")) {
            defined = v.es ? when : Cond::never();
        } else if (name->is("GL_es_profile")) {
            defined = v.es ? space_.driver_defines(name->text) : Cond::never();
        } else if (name->is("GL_core_profile") || name->is("GL_compatibility_profile")) {
            const bool matches = v.compatibility == name->is("GL_compatibility_profile");
            defined = !v.es && v.number >= 150 && matches ? when : Cond::never();
        } else if (name->text.starts_with("__") || (name->is("GL_FRAGMENT_PRECISION_HIGH") && v.at_least(130, 300))) {
            defined = when;
        } else if (name->is("GL_FRAGMENT_PRECISION_HIGH") && has_target_ && !v.es) {
            // The desktop always has that precision, though its old versions do not say so.
            defined = written_version_.where([](Version written) { return written.es || written.number >= 130; });
        } else if (!name->is("GL_SPIRV")) {
            defined = has_target_ ? has_extension(name->text, v) : space_.driver_defines(name->text);
        }
        definitions.add(when & defined, constant(name, name->is("__VERSION__") ? std::to_string(v.number) : "1"));
        definitions.add(when - defined, nullptr);
    }
    return definitions;
}

/// A shader asks about an extension to learn whether it may use a feature, which the target may have in another way.
Cond MacroTable::has_extension(std::string_view name, Version version) {
    const ExtensionSupport support = Dialect{version}.support_for(name);
    if (support.kind == ExtensionSupport::Kind::absent) return Cond::never();
    if (support.kind == ExtensionSupport::Kind::up_to_driver) return space_.driver_defines(support.extension);
    const Cond granted = written_version_.where([&](Version written) { return is_meant_for(name, written); });
    return granted.covers(Cond::always()) ? granted : granted | space_.driver_defines(name);
}

Fact<Version> MacroTable::version() {
    Fact<Version> version = version_;
    version.update(space_.tested_driver_macro("GL_ES"), [](Version v) { return v.stated ? v : Version{100, true}; });
    return version;
}

Macro* MacroTable::constant(const Name* name, std::string_view text) {
    Macro& macro = macros_.emplace_back();
    macro.name = name;
    macro.body = lex_inline(text, names_);
    if (!macro.body.empty()) macro.body[0].spaced = false;
    return &macro;
}

MacroTable::Definitions& MacroTable::stored(const Name* name) {
    const bool known = find(name) != nullptr;
    Entry& entry = entries_[name];
    if (!known) entry.definitions = {Cond::always(), nullptr};
    entry.stored = true;
    return entry.definitions;
}

void MacroTable::define(Macro macro, Cond when) {
    Definitions& definitions = stored(macro.name);
    // Reusing an equal definition keeps its uses from forking.
    const auto* same = std::find_if(definitions.begin(), definitions.end(), [&](const Case<const Macro*>& old) {
        return old.value != nullptr && old.value->same_as(macro);
    });
    const Macro* definition = same != definitions.end() ? same->value : &macros_.emplace_back(std::move(macro));
    definitions.set(when, definition);
}

void MacroTable::undefine(const Name* name, Cond when) { stored(name).set(when, nullptr); }

}  // namespace shv::tool
