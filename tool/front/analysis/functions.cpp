#include "front/analysis/functions.hpp"

#include "front/analysis/declarations.hpp"
#include "front/analysis/expressions.hpp"
#include "front/analysis/lists.hpp"
#include "glsl/builtin_functions.hpp"

namespace shv::tool {
namespace {

/// Where two headers have the same parameter types, and so are the same function. Obliges them to agree there.
Cond compare_headers(Context& context, const Function& earlier, const Function& later, Cond when) {
    const Pairings pairings = pair_up(presence(earlier.parameters), presence(later.parameters), when);
    Cond alike = pairings.same_length;
    Cond sizes_differ;
    for (const auto& [left, right, here] : pairings.pairs) {
        const Type& a = *earlier.parameters[left]->type;
        const Type& b = *later.parameters[right]->type;
        const auto certainly_differ = [](Value x, Value y) { return x != y && x.known() && y.known(); };
        const bool differ = a.name != b.name || a.aggregate != b.aggregate || a.sizes.size() != b.sizes.size() ||
                            !std::ranges::equal(a.sizes, b.sizes, std::not_fn(certainly_differ));
        if (differ) alike -= here;
        if (!differ && &a != &b) sizes_differ |= here;
    }
    if (!alike.possible()) return alike;

    Fingerprint fingerprint(alike, earlier.token);
    extend(fingerprint, earlier.returns_qualified);
    extend(fingerprint, later.returns_qualified);
    extend(fingerprint, earlier.has_body, 1);
    extend(fingerprint, later.has_body, 2);
    // Sizes that the analysis cannot work out may be equal or not, so each combination is tried.
    extend(fingerprint, signature(earlier, alike & sizes_differ));
    extend(fingerprint, signature(later, alike & sizes_differ));
    context.oblige(CoverRule::second_header, later.token, fingerprint);
    for (const auto& [here, precision] : earlier.returns_precision.within(alike)) {
        const Cond differs =
            later.returns_precision.where([stated = precision](std::string_view p) { return p != stated; });
        context.fault(later.token, here & differs & context.text.version.where(std::mem_fn(&Version::es)),
                      "the precision of the result differs from that in the prototype");
    }
    for (const auto& [left, right, here] : pairings.pairs) {
        const Hash both = mix(earlier.parameters[left]->hash(), later.parameters[right]->hash(), earlier.token);
        context.oblige(CoverRule::second_header, later.parameters[right]->token, here & alike, both);
    }
    return alike;
}

void declare_header(Context& context, Function& function, Cond when, std::uint32_t scope) {
    Cond is_first = when;
    Fact<Function*> firsts;
    for (Function* earlier : context.headers[function.name]) {
        if (earlier == &function || !earlier->declared.meets(when)) continue;
        context.spend();
        const Cond same = compare_headers(context, *earlier, function, earlier->declared & when);
        for (const auto& [here, first] : earlier->first.within(same & is_first)) firsts.add(here, first);
        is_first -= same;
    }
    firsts.add(is_first, &function);
    oblige_redefinitions(context, function.name, when, scope, 0, Symbol::Kind::function);
    for (const auto& [here, first] : firsts) {
        function.first.add(here, first);
        first->defined |= here & function.has_body;
        Symbol& symbol =
            context.model.symbols.emplace_back(Symbol{Symbol::Kind::function, here, scope, function.token, 1});
        symbol.function = first;
        context.symbols.declare(function.name, symbol);
    }
}

}  // namespace

Fingerprint signature(const Function& function, Cond when) {
    Fingerprint fingerprint(when, 0);
    for (const Variable* parameter : function.parameters) {
        extend(fingerprint, parameter->when, mix(parameter->type->hash, parameter->qualifiers));
    }
    extend(fingerprint, function.returns);
    return fingerprint;
}

void open_function(Context& context) {
    const Unit& unit = *context.unit;
    Function& function = context.model.functions.emplace_back();
    function.name = unit.declarator.name;
    function.token = unit.declarator.token;
    function.index = static_cast<std::uint32_t>(context.model.functions.size() - 1);
    function.specifier = unit.specifier;
    context.functions[unit.specifier] = &function;
    if (context.function == nullptr) context.function = &function;

    Fingerprint fingerprint(unit.when, mix(function.name->hash, unit.frame->kind));
    for (const Variable* returned : declared_variables(context, fingerprint, Storage::temporary)) {
        function.returns.add(returned->when, returned->type);
        function.returns_precision.add(returned->when, returned->precision);
        function.returns_qualified.add(returned->when, returned->hash());
    }
    context.oblige(fingerprint);
}

void add_parameter(Context& context) {
    const Unit& unit = *context.unit;
    Function& function = *context.functions.at(unit.frame->function);
    Fingerprint fingerprint(unit.when, 0);
    const bool is_void = unit.specifier->type->is("void") && unit.declarator.name == nullptr;
    if (is_void) {
        function.takes_void |= unit.when;
        extend(fingerprint, unit.when, static_cast<Hash>(unit.frame->kind));
    }
    // glslang looks at a parameter's name only if a body follows, so the obligations for it wait until then.
    for (Variable* parameter : declared_variables(context, fingerprint, Storage::temporary)) {
        if (!is_void) function.parameters.push_back(parameter);
    }
    context.oblige(fingerprint);
}

void close_header(Context& context) {
    const Unit& unit = *context.unit;
    Function& function = *context.functions.at(unit.specifier);
    const bool has_body = unit.kind == Unit::Kind::body_open;
    function.declared |= unit.when;
    if (has_body) {
        function.has_body |= unit.when;
        function.header_end.add(unit.when, unit.end);
        context.returned_from_main -= unit.when;
    } else if (context.function == &function) {
        context.module.function_texts.push_back(
            {unit.when, function.index, function.specifier->first, unit.end, unit.end});
    }

    std::vector<Function*>& namesakes = context.headers[function.name];
    if (std::ranges::find(namesakes, &function) == namesakes.end()) namesakes.push_back(&function);
    declare_header(context, function, unit.when, unit.frame->scope - 1);

    Fingerprint fingerprint(unit.when, mix(0, unit.kind, unit.frame->parent->kind));
    extend(fingerprint, function.returns);
    Cond has_parameters;
    for (const Variable* parameter : function.parameters) has_parameters |= parameter->when;
    extend(fingerprint, has_parameters & function.takes_void, 1);
    if (function.name->is("main")) {
        extend(fingerprint, has_parameters, 2);
        context.fault(function.token, has_parameters & unit.when, "main cannot have parameters");
    }
    if (may_be_builtin_function(function.name->text)) {
        context.split(fingerprint, CoverRule::second_header, signature(function, unit.when));
    }
    context.oblige(fingerprint);

    for (Variable* parameter : function.parameters) {
        if (!has_body || !parameter->when.meets(unit.when)) continue;
        if (parameter->name == nullptr) {
            context.fault(parameter->token, parameter->when & unit.when,
                          "a parameter of a function with a body needs a name");
            continue;
        }
        context.oblige(CoverRule::count, parameter->token, parameter->when & unit.when, parameter->name->hash);
        declare_variable(context, *parameter, parameter->when & unit.when, unit.frame->scope);
    }
}

void close_body(Context& context) {
    const Function& function = *context.function;
    const Unit& unit = *context.unit;
    // A missing return is reported at the header.
    context.first = context.last = function.specifier->first;
    for (const auto& [when, header_end] : function.header_end.within(unit.when)) {
        context.module.function_texts.push_back({when, function.index, context.first, header_end, unit.end});
        context.last = std::max(context.last, header_end - 1);
    }
    Fingerprint fingerprint(unit.when - function.returns_value, 0);
    extend(fingerprint, function.returns);
    context.oblige(CoverRule::missing_return, function.token, fingerprint);
}

}  // namespace shv::tool
