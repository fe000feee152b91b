// The rules for calls, constructors and initializer lists.
#include "front/analysis/constants.hpp"
#include "front/analysis/functions.hpp"
#include "front/analysis/lists.hpp"
#include "front/analysis/operand.hpp"
#include "glsl/builtin_functions.hpp"

namespace shv::tool {
namespace {

/// The list between a pair of brackets, whose stray commas are obligations of their own.
List list_in(Context& context, const Item& group, Cond when) {
    List list = cut_at_commas(group.inside(), when);
    const std::uint32_t site = context.index_of(group.token);
    context.oblige(CoverRule::arguments, site, list.has_gap, 1);
    context.oblige(CoverRule::arguments, site, list.ends_in_comma, 2);
    // `f(void)` has no arguments.
    std::erase_if(list.elements, [&](const Element& element) {
        if (element.items.size() != 1 || !element.items[0].token->is("void")) return false;
        context.oblige(CoverRule::arguments, site, expression_fingerprint(context, group.inside(), element.when));
        return true;
    });
    return list;
}

std::uint32_t site_of(const Context& context, const Element& element) {
    return context.index_of(element.items[0].token);
}

/// Obliges each element against the parameter or member at its position.
template <class ElementForm>
void oblige_pairs(Context& context, CoverRule rule, const List& list, const std::vector<Variable*>& targets,
                  const Pairings& pairings, const ElementForm& element_fingerprint) {
    for (const auto& [left, right, when] : pairings.pairs) {
        const Variable& target = *targets[right];
        Fingerprint fingerprint = element_fingerprint(list.elements[left], *target.type, when);
        if (applies(rule)) extend(fingerprint, when, mix(target.type->hash, target.qualifiers));
        context.oblige(CoverRule::count, site_of(context, list.elements[left]), fingerprint);
    }
}

void fill_struct(Context& context, const Type& type, const Item& group, Cond when) {
    const List list = list_in(context, group, when);
    const std::vector<Variable*>& members = type.aggregate->members;
    const Pairings pairings = pair_up(presence(list), presence(members), when);
    const bool in_braces = group.token->is("{");
    oblige_pairs(context, CoverRule::constructors, list, members, pairings,
                 [&](const Element& element, const Type& member, Cond here) {
                     return in_braces ? initializer_fingerprint(context, element.items, member, here)
                                      : expression_fingerprint(context, element.items, here);
                 });
    // glslang reads the arguments before it counts them, so a wrong count may hide behind a fault in one.
    const Cond miscounted = when - pairings.same_length;
    context.oblige(CoverRule::constructors, context.index_of(group.token), miscounted);
    Fingerprint fingerprint(when, type.hash);
    split_by_traits(context, fingerprint, type, when);
    context.oblige(CoverRule::count, context.index_of(group.token), fingerprint);
}

/// Obliges each element against the element type, and returns how many there are.
Fact<std::size_t> fill_array(Context& context, const Type& element_type, const Item& group, Cond when) {
    const List list = list_in(context, group, when);
    for (const Element& element : list.elements) {
        Fingerprint fingerprint = group.token->is("{")
                                      ? initializer_fingerprint(context, element.items, element_type, element.when)
                                      : expression_fingerprint(context, element.items, element.when);
        extend(fingerprint, element.when, element_type.hash);
        context.oblige(CoverRule::count, site_of(context, element), fingerprint);
    }
    if (!applies(CoverRule::array_length)) return {when, 0};
    return length_of(presence(list), when);
}

Fingerprint braces_fingerprint(Context& context, const Item& braces, const Type& type, Cond when) {
    const bool inner_sizes_known =
        std::all_of(type.sizes.begin() + (type.is_array() ? 1 : 0), type.sizes.end(), std::mem_fn(&Value::present));
    if (type.is_array() && inner_sizes_known) {
        const Type& element = *context.model.with_sizes(type, {type.sizes.begin() + 1, type.sizes.end()});
        return fill_array(context, element, braces, when).map([](std::size_t length) { return mix(1, length); });
    }
    if (type.aggregate != nullptr && !type.is_array()) {
        fill_struct(context, type, braces, when);
        return {when, 2};
    }
    Fingerprint fingerprint = expression_fingerprint(context, {&braces, braces.next_sibling()}, when);
    if (type.aggregate != nullptr)
        context.split(fingerprint, CoverRule::constructors, member_sequence(*type.aggregate, when));
    return fingerprint;
}

/// The arguments as one fingerprint, for when the callee is not certain.
Fingerprint whole_call_fingerprint(Context& context, const Name& name, const Item& arguments, Cond when) {
    Fingerprint fingerprint = expression_fingerprint(context, arguments.inside(), when);
    extend(fingerprint, when, name.hash);
    if (checks_argument_values(name.text)) {
        for (const Element& element : cut_at_commas(arguments.inside(), when).elements) {
            context.split(fingerprint, CoverRule::constant_values, value_of(context, element.items, element.when));
        }
    }
    return fingerprint;
}

/// A barrier must be in `main`, outside control flow and before any return; interlocks must also come once, in order.
void split_by_placement(Context& context, const Name& name, Fingerprint& fingerprint, Cond when) {
    if (!name.is("barrier") && !contains(name.text, "InvocationInterlock")) return;
    if (!applies(CoverRule::barriers)) return;
    const bool in_main = context.function != nullptr && context.function->name->is("main");
    extend(fingerprint, when, mix(0, in_main, context.unit->frame->in_control_flow));
    context.split(fingerprint, CoverRule::barriers, context.returned_from_main);
    if (name.is("barrier")) return;
    Cond& begun = context.builtins_used["begin interlock"];
    Cond& ended = context.builtins_used["end interlock"];
    extend(fingerprint, begun, 2);
    extend(fingerprint, ended, 3);
    (name.text.starts_with("begin") ? begun : ended) |= when;
}

/// The overloads in sight that take as many arguments as the call has, each with where it does.
std::vector<Case<Function*>> viable_overloads(Context& context, const Name& name, const List& list, Cond when) {
    std::vector<Case<Function*>> overloads;
    for (const Symbol* symbol : context.symbols.all(&name)) {
        if (symbol->kind != Symbol::Kind::function || !symbol->when.meets(when)) continue;
        const Cond fits =
            pair_up(presence(list), presence(symbol->function->parameters), when & symbol->when).same_length;
        if (!fits.possible()) continue;
        const auto known = std::ranges::find(overloads, symbol->function, &Case<Function*>::value);
        if (known == overloads.end()) {
            overloads.push_back({fits, symbol->function});
        } else {
            known->when |= fits;
        }
    }
    return overloads;
}

void call_only_overload(Context& context, Function& callee, const List& list, Cond when, Operand& result) {
    oblige_pairs(context, CoverRule::arguments, list, callee.parameters,
                 pair_up(presence(list), presence(callee.parameters), when),
                 [&](const Element& element, const Type&, Cond here) {
                     return expression_fingerprint(context, element.items, here);
                 });
    for (const auto& [here, type] : callee.returns.within(when)) result.add(here, read_only_shape(*type), *type);
    context.calls.push_back({context.function, &callee, when, {}});
}

void call_among_overloads(Context& context, const Name& name, const Item& arguments,
                          const std::vector<Case<Function*>>& overloads, Hash hider, Cond when, Operand& result) {
    Fingerprint fingerprint = whole_call_fingerprint(context, name, arguments, when);
    if (hider != 0) extend(fingerprint, when, hider);
    split_by_placement(context, name, fingerprint, when);
    // Any function of the shader's own, whether it fits or not, can hide the built-ins of its name.
    Cond declared;
    for (const Symbol* symbol : context.symbols.all(&name)) declared |= symbol->when & when;
    context.split(fingerprint, CoverRule::overloads, declared);
    for (const auto& [viable, overload] : overloads) {
        const Cond here = viable & when;
        if (!here.possible()) continue;
        context.split(fingerprint, CoverRule::overloads, signature(*overload, here));
        for (const auto& [there, type] : overload->returns.within(here)) {
            split_by_traits(context, fingerprint, *type, there);
            if (type->aggregate != nullptr) result.uncertain |= there;
        }
    }
    for (const auto& [viable, overload] : overloads) {
        if (viable.meets(when))
            context.calls.push_back({context.function, overload, viable & when, fingerprint.within(viable)});
    }
    result.add(fingerprint);
}

void call_function(Context& context, const Item& callee, const Item& arguments, Hash hider, Cond when,
                   Operand& result) {
    const Name& name = *callee.token->name;
    Call& noted = context.module.calls.emplace_back(Call{context.index_of(callee.token), when, &arguments, {}});
    if (context.headers.find(&name) == nullptr) {
        return call_among_overloads(context, name, arguments, {}, hider, when, result);
    }
    const List list = list_in(context, arguments, when);
    const std::vector<Case<Function*>> overloads = noted.overloads = viable_overloads(context, name, list, when);
    if (hider != 0 || may_be_builtin_function(name.text) || builtin_type(name.text)) {
        return call_among_overloads(context, name, arguments, overloads, hider, when, result);
    }
    Cond any;
    Cond several;
    for (const auto& overload : overloads) {
        several |= any & overload.when;
        any |= overload.when;
    }
    for (const auto& [viable, overload] : overloads) {
        if ((viable - several).possible()) call_only_overload(context, *overload, list, viable - several, result);
    }
    if (several.possible()) call_among_overloads(context, name, arguments, overloads, 0, several, result);
    // With no overload to take them, the arguments cannot save the call.
    context.oblige(CoverRule::overloads, context.index_of(arguments.token), when - any);
    if (applies(CoverRule::overloads)) result.fingerprint.add(when - any, name.hash);
}

}  // namespace

Operand call(Context& context, const Item& name_item, const Item& arguments, Cond when) {
    const Name& name = *name_item.token->name;
    Operand result;
    for (const auto& [here, symbol] : context.symbols.resolve(&name, when)) {
        const bool constructs = symbol != nullptr ? symbol->kind == Symbol::Kind::structure
                                                  : context.headers.find(&name) == nullptr && builtin_type(name.text);
        if (!constructs) {
            const bool hidden = symbol != nullptr && applies(CoverRule::names);
            call_function(context, name_item, arguments, hidden ? symbol->hash : 0, here, result);
            continue;
        }
        const Type& type = *named_type(context, context.index_of(name_item.token), here).front().value;
        if (type.aggregate != nullptr) {
            fill_struct(context, type, arguments, here);
        } else {
            context.oblige(CoverRule::count, context.index_of(name_item.token),
                           whole_call_fingerprint(context, name, arguments, here));
        }
        result.add(here, read_only_shape(type), type);
    }
    return result;
}

Operand construct_array(Context& context, const Type& element, const Item& size, const Item& arguments, Cond when) {
    const Fact<std::size_t> lengths = fill_array(context, element, arguments, when);
    Fingerprint fingerprint = index_fingerprint(context, size.inside(), when);
    extend(fingerprint, when, element.hash);
    split_by_traits(context, fingerprint, element, when);
    Operand result;
    for (const auto& [here, length] : lengths) {
        const Type& type = *context.model.with_sizes(element, {Value::of(static_cast<std::int64_t>(length))});
        extend(fingerprint, here, length);
        result.add(here, read_only_shape(type), type);
    }
    context.oblige(CoverRule::count, context.index_of(size.token), fingerprint);
    return result;
}

Fingerprint initializer_fingerprint(Context& context, Expression expression, const Type& type, Cond when) {
    Fingerprint fingerprint;
    const Item* end = expression.data() + expression.size();
    for (const Item* item = expression.data(); item != end; item = item->next_sibling()) {
        if (!item->token->is("{")) continue;
        Cond alone = when & item->token->when;
        for (const Item* other = expression.data(); other != end; other = other->next_sibling()) {
            if (other != item) alone -= other->token->when;
        }
        if (!alone.possible()) continue;
        for (const auto& [here, hash] : braces_fingerprint(context, *item, type, alone)) fingerprint.add(here, hash);
        when -= alone;
    }
    if (fingerprint.empty()) return expression_fingerprint(context, expression, when);
    for (const auto& [here, hash] : expression_fingerprint(context, expression, when)) fingerprint.add(here, hash);
    return fingerprint;
}

}  // namespace shv::tool
