#include "front/analysis/declarations.hpp"

#include "front/analysis/constants.hpp"
#include "front/analysis/expressions.hpp"
#include "front/analysis/interface_rules.hpp"
#include "front/analysis/lists.hpp"
#include "front/analysis/specifiers.hpp"
#include "glsl/builtin_functions.hpp"

namespace shv::tool {
namespace {

constexpr std::uint32_t all_traits = ~std::uint32_t{0};

Hash shape_of(const Variable& variable) {
    Hash access = variable.layout->others;
    for (const Name* word : variable.specifier().qualifiers) {
        if (!is_precision(word->text) && !word->is("layout")) access = mix(access, word->hash);
    }
    const Type& type = *variable.type;
    switch (variable.storage) {
        case Storage::constant:
        case Storage::read_only:
            if (!type.builtin.is_opaque()) return read_only_shape(type);
            break;
        case Storage::uniform:
            if (!type.builtin.is_opaque() && !variable.is_block() && !type.is_unsized()) return read_only_shape(type);
            break;
        case Storage::temporary:
            if (!type.builtin.is_opaque()) return mix(type.hash, Storage::temporary);
            break;
        default: break;
    }
    return mix(type.hash, variable.storage, access);
}

Storage storage_in_unit(const Context& context, Storage unqualified) {
    const Unit& unit = *context.unit;
    if (unit.kind == Unit::Kind::parameter) return unit.specifier->has("const") ? Storage::read_only : unqualified;
    return unit.kind == Unit::Kind::member ? unqualified : storage_of(*unit.specifier, context.text.stage, unqualified);
}

/// An initializer gives an unsized array its sizes.
Fact<const Type*> initialize(Context& context, const Fact<const Type*>& types, Fingerprint& fingerprint) {
    Fact<const Type*> result;
    for (const auto& [when, type] : types) {
        const Fingerprint initializer = initializer_fingerprint(context, context.unit->expression, *type, when);
        extend(fingerprint, initializer);
        if (std::ranges::all_of(type->sizes, std::mem_fn(&Value::present))) {
            result.add(when, type);
            continue;
        }
        for (const auto& [here, hash] : initializer) {
            std::vector<Value> sizes = type->sizes;
            for (std::size_t i = 0; i < sizes.size(); ++i) {
                if (!sizes[i].present()) sizes[i] = Value::decided_by(mix(hash, i));
            }
            result.add(here, context.model.with_sizes(*type, std::move(sizes)));
        }
    }
    return result;
}

/// glslang keeps a sampler's default precision after the scope of the statement has ended; drivers do not.
void check_sampler_precision(Context& context, const Variable& variable, Fingerprint& fingerprint) {
    if (!variable.precision.empty() || !variable.type->builtin.is_opaque()) return;
    const Cond stated = context.precision_ever_stated[precision_key(context, *variable.type)] & variable.when;
    context.split(fingerprint, CoverRule::default_precision, stated);
    context.fault(variable.token, stated & context.text.version.where(std::mem_fn(&Version::es)),
                  concat("no default precision for ", variable.type->name, " is in scope"));
}

/// A name that a struct has is read as a type, which changes what may follow it.
void split_by_hidden_type(Context& context, const Name* name, Fingerprint& fingerprint, Cond when) {
    if (name == nullptr) return;
    context.split(fingerprint, CoverRule::names, context.symbols.resolve(name, when).where([](const Symbol* symbol) {
        return symbol != nullptr && symbol->kind == Symbol::Kind::structure;
    }));
}

std::uint32_t traits_of(const Type& type) {
    const BuiltinType& builtin = type.builtin;
    std::uint32_t traits = 0;
    if (builtin.is_opaque()) traits |= builtin.scalar == Scalar::atomic_counter ? has_atomic : has_opaque;
    if (builtin.scalar == Scalar::integer || builtin.scalar == Scalar::unsigned_integer) traits |= has_integer;
    if (builtin.scalar == Scalar::boolean) traits |= has_boolean;
    if (builtin.bytes == 8) traits |= has_double;
    if (builtin.bytes < 4) traits |= has_odd_width;
    if (type.is_array()) traits |= has_array;
    if (type.is_unsized()) traits |= has_unsized_array;
    if (type.aggregate != nullptr) traits |= has_struct;
    return traits;
}

/// The members of a block without an instance name are globals.
void export_members(Context& context, Variable& block) {
    for (const Variable* member : block.type->aggregate->members) {
        if (!member->when.meets(block.when)) continue;
        Variable& global = context.model.variables.emplace_back(*member);
        global.when &= block.when;
        global.storage = block.storage;
        global.block = &block;
        global.shape = mix(member->shape, block.shape);
        declare_variable(context, global, global.when, 0);
    }
}

void declare_block_name(Context& context, const Variable& block) {
    const Name* name = block.specifier().type;
    Cond taken = context.text.version.where([&](Version v) { return v.es && is_core_function(name->text, v); });
    for (const Symbol* earlier : context.symbols.all(name)) {
        if (earlier->kind == Symbol::Kind::function) taken |= earlier->when;
    }
    context.early_fault(block.specifier().type_token, taken & block.when,
                        concat("'", name->text, "' is already a function"));
    const Hash hash = mix(name->hash, block.storage);
    oblige_redefinitions(context, name, block.when, 0, hash, Symbol::Kind::block_name);
    context.symbols.declare(
        name, context.model.symbols.emplace_back(Symbol{Symbol::Kind::block_name, block.when, 0, block.token, hash}));
}

/// Splits `fingerprint` by all that decides whether two structs have the same members.
void compare_members(Context& context, const Aggregate& one, const Aggregate& other, Cond when,
                     Fingerprint& fingerprint) {
    const Pairings pairings = pair_up(presence(one.members), presence(other.members), when);
    Cond alike = pairings.same_length;
    for (const auto& [left, right, here] : pairings.pairs) {
        const Variable& a = *one.members[left];
        const Variable& b = *other.members[right];
        if (a.name != b.name || a.type->name != b.type->name) alike -= here;
    }
    extend(fingerprint, alike, other.specifier->type_token);
    for (const auto& [left, right, here] : pairings.pairs) {
        const Type& a = *one.members[left]->type;
        const Type& b = *other.members[right]->type;
        context.spend();
        if (&a == &b || !here.meets(alike)) continue;
        extend(fingerprint, here & alike, mix(a.hash, b.hash));
        if (a.aggregate != nullptr && b.aggregate != nullptr)
            compare_members(context, *a.aggregate, *b.aggregate, here & alike, fingerprint);
    }
}

/// Compilers take two structs of one name for one type if their members agree, even in different scopes.
void find_twins(Context& context, Aggregate& later) {
    std::vector<Aggregate*>& namesakes = context.structs[later.specifier->type];
    for (Aggregate* earlier : namesakes) {
        if (earlier == &later || !earlier->when.meets(context.unit->when)) continue;
        Fingerprint likeness(earlier->when & context.unit->when, later.specifier->type_token);
        compare_members(context, later, *earlier, likeness.domain(), likeness);
        for (Aggregate* twin : {earlier, &later}) {
            twin->twins.add(twin->when - twin->twins.domain(), 0);
            extend(twin->twins, likeness);
        }
    }
    if (std::ranges::find(namesakes, &later) == namesakes.end()) namesakes.push_back(&later);
}

void declare_all(Context& context, const std::vector<Variable*>& variables, Fingerprint& fingerprint) {
    const std::uint32_t scope = context.unit->frame->scope;
    for (Variable* variable : variables) {
        if (scope == 0) add_to_interface(context, *variable, fingerprint);
        if (variable->is_block()) declare_block_name(context, *variable);
        if (variable->name != nullptr) {
            declare_variable(context, *variable, variable->when, scope);
        } else if (variable->is_block()) {
            export_members(context, *variable);
        }
    }
}

}  // namespace

std::vector<Variable*> declared_variables(Context& context, Fingerprint& fingerprint, Storage unqualified) {
    const Unit& unit = *context.unit;
    const Specifier& specifier = *unit.specifier;
    const Declarator& declarator = unit.declarator;
    Variable common;
    common.name = declarator.name;
    common.token = declarator.name != nullptr ? declarator.token : specifier.type_token;
    common.storage = storage_in_unit(context, unqualified);
    common.unit = &unit;
    common.qualifiers = qualifier_hash(specifier);
    extend(fingerprint, unit.when,
           mix(common.qualifiers, declarator.name != nullptr ? declarator.name->hash : 0, declarator.has_initializer));
    split_by_hidden_type(context, declarator.name, fingerprint, unit.when);

    Fact<const Layout*> layouts = layout_of(context, specifier, unit.when, fingerprint);
    const bool takes_defaults = applies(CoverRule::layout_defaults) &&
                                (specifier.body == Specifier::Body::block || common.storage == Storage::out);
    if (const auto defaults = context.layout_defaults.find(common.storage);
        takes_defaults && defaults != context.layout_defaults.end()) {
        extend(fingerprint, defaults->second);
        layouts.fold(defaults->second, [&](const Layout* own, const Layout* inherited) {
            return context.model.layout(with_defaults(*own, *inherited));
        });
    }
    Fact<const Type*> types = type_of(context, specifier, declarator, unit.when, fingerprint);
    if (declarator.has_initializer) types = initialize(context, types, fingerprint);

    std::vector<Variable*> variables;
    const bool is_varying = common.storage == Storage::in || common.storage == Storage::out;
    for (const auto& [typed, type] : types) {
        split_by_traits(context, fingerprint, *type, typed, is_varying ? all_traits : value_traits);
        for (const auto& [precise, precision] : precision_of(context, specifier, *type, typed)) {
            extend(fingerprint, precise, hash_text(precision));
            for (const auto& [when, layout] : layouts.within(precise)) {
                Variable& variable = context.model.variables.emplace_back(common);
                variable.when = when;
                variable.type = type;
                variable.layout = layout;
                variable.precision = precision;
                variable.shape = shape_of(variable);
                variable.invariant = specifier.has("invariant") ? when : Cond::never();
                check_sampler_precision(context, variable, fingerprint);
                variables.push_back(&variable);
            }
        }
    }
    return variables;
}

void oblige_redefinitions(Context& context, const Name* name, Cond when, std::uint32_t scope, Hash declared,
                          Symbol::Kind kind) {
    for (const Symbol* earlier : context.symbols.all(name)) {
        const bool overloads = kind == Symbol::Kind::function && earlier->kind == kind;
        if (earlier->scope != scope || overloads || earlier->kind == Symbol::Kind::precision) continue;
        // In some versions a function's or loop's braces open a scope after all, so how deep it stands counts too.
        const Hash both = mix(earlier->hash, earlier->kind, earlier->token, declared, kind, context.unit->frame->kind);
        context.oblige(CoverRule::redefinition, context.unit->begin, when & earlier->when, mix(both, name->hash));
    }
}

void declare_variable(Context& context, Variable& variable, Cond when, std::uint32_t scope) {
    oblige_redefinitions(context, variable.name, when, scope, variable.hash(), Symbol::Kind::variable);
    for (const Symbol* earlier : context.symbols.all(variable.name)) {
        // glslang misses this for an array and for a block's member. Only 110 keeps the two kinds of name apart.
        if (earlier->scope == scope && earlier->kind == Symbol::Kind::function) {
            context.fault(variable.token,
                          when & earlier->when & context.text.version.where([](Version v) { return v.number != 110; }),
                          concat("'", variable.name->text, "' is already a function"));
        }
        if (earlier->scope == scope && earlier->variable != nullptr)
            redeclare(context, *earlier->variable, variable, when & earlier->when);
    }
    Symbol& symbol = context.model.symbols.emplace_back(
        Symbol{Symbol::Kind::variable, when, scope, variable.token, variable.hash()});
    symbol.variable = &variable;
    context.symbols.declare(variable.name, symbol);
}

void variable_declaration(Context& context) {
    const Unit& unit = *context.unit;
    Fingerprint fingerprint(unit.when, mix(0, unit.frame->kind, unit.frame->scope == 0));
    const std::vector<Variable*> variables = declared_variables(context, fingerprint, Storage::temporary);
    for (Variable* variable : variables) {
        const bool is_fixed = variable->storage == Storage::constant || variable->storage == Storage::uniform;
        if (is_fixed && (unit.declarator.has_initializer || variable->storage == Storage::constant)) {
            remember_initializer(context, *variable);
            context.split(fingerprint, CoverRule::constness, variable->constness);
            // A global constant that compiles is a constant, whatever it was made from.
            if (unit.frame->scope == 0) variable->constness = constness(context, {}, variable->when);
        } else if (unit.declarator.has_initializer && unit.frame->scope == 0) {
            context.split(fingerprint, CoverRule::constness, constness(context, unit.expression, variable->when));
        }
    }
    declare_all(context, variables, fingerprint);
    context.oblige(fingerprint);
}

void bare_declaration(Context& context) {
    const Unit& unit = *context.unit;
    Fingerprint fingerprint(unit.when, mix(1, unit.frame->kind, unit.frame->scope == 0));
    if (unit.specifier->type == nullptr && unit.specifier->body == Specifier::Body::none) {
        layout_statement(context, fingerprint);
    } else {
        declare_all(context, declared_variables(context, fingerprint, Storage::temporary), fingerprint);
    }
    context.oblige(fingerprint);
}

void requalification(Context& context) {
    const Unit& unit = *context.unit;
    const Name* name = unit.declarator.name;
    Fingerprint fingerprint(unit.when, mix(qualifier_hash(*unit.specifier), name->hash, unit.frame->scope == 0));
    for (const auto& [when, symbol] : context.symbols.resolve(name, unit.when)) {
        if (symbol == nullptr) continue;
        extend(fingerprint, when, symbol->hash);
        if (Variable* variable = symbol->variable) {
            context.refer(unit.declarator.token, Reference::Kind::variable, when, variable);
            context.split(fingerprint, CoverRule::use_before_redeclaration, variable->used & when);
            if (variable->block != nullptr)
                context.split(fingerprint, CoverRule::use_before_redeclaration, variable->block->used & when);
            if (unit.specifier->has("invariant")) variable->invariant |= when;
        }
    }
    if (name->text.starts_with("gl_")) {
        split_by_builtin_state(context, name, fingerprint);
        if (unit.specifier->has("invariant"))
            context.module.invariant_builtins[name->text].push_back({unit.when, unit.declarator.token});
    }
    context.oblige(fingerprint);
}

void precision_statement(Context& context) {
    const Unit& unit = *context.unit;
    const Specifier& specifier = *unit.specifier;
    Fingerprint fingerprint(unit.when, qualifier_hash(specifier));
    for (const auto& [when, type] : type_of(context, specifier, {}, unit.when, fingerprint)) {
        const Name* key = precision_key(context, *type);
        if (key == nullptr || specifier.qualifiers.empty()) continue;
        Symbol& symbol = context.model.symbols.emplace_back(Symbol{Symbol::Kind::precision, when, unit.frame->scope});
        symbol.precision = specifier.qualifiers[0];
        context.symbols.declare(key, symbol);
        context.precision_ever_stated[key] |= when;
    }
    context.oblige(fingerprint);
}

void open_aggregate(Context& context) {
    const Unit& unit = *context.unit;
    const Specifier& specifier = *unit.specifier;
    context.aggregates[&specifier] =
        &context.model.aggregates.emplace_back(Aggregate{&specifier, unit.when, {}, {unit.when, 0}, {}, {}, {}});
    Fingerprint fingerprint(unit.when, mix(qualifier_hash(specifier),
                                           specifier.type != nullptr ? specifier.type->hash : 0, unit.frame->kind));
    layout_of(context, specifier, unit.when, fingerprint);
    split_by_hidden_type(context, specifier.type, fingerprint, unit.when);
    context.oblige(fingerprint);
}

void add_member(Context& context) {
    const Unit& unit = *context.unit;
    const Frame* owner = unit.frame->kind == Frame::Kind::members ? unit.frame : unit.frame->parent;
    Aggregate& aggregate = *context.aggregates.at(owner->specifier);
    Fingerprint fingerprint(unit.when, mix(qualifier_hash(*owner->specifier), owner->specifier->body));
    const std::vector<Variable*> variables = declared_variables(context, fingerprint, Storage::member);
    context.oblige(fingerprint);

    std::vector<const Variable*>& namesakes = context.fields[unit.declarator.name];
    for (const Variable* earlier : aggregate.members) {
        if (earlier->name == unit.declarator.name)
            context.oblige(CoverRule::members, unit.begin, earlier->when & unit.when);
    }
    aggregate.has_inner_unsized |= aggregate.ends_unsized & unit.when;
    aggregate.ends_unsized -= unit.when;
    for (Variable* member : variables) {
        aggregate.members.push_back(member);
        namesakes.push_back(member);
        if (member->type->is_unsized()) aggregate.ends_unsized |= member->when;
        aggregate.traits.update(member->when, [&](std::uint32_t traits) { return traits | traits_of(*member->type); });
        ++aggregate.total_members;
        if (const Aggregate* inner = member->type->aggregate) {
            aggregate.traits.fold(inner->traits.within(member->when), std::bit_or());
            aggregate.total_members += inner->total_members;
            aggregate.depth = std::max(aggregate.depth, inner->depth + 1);
        }
        if (aggregate.depth > limits::nesting) throw LimitExceeded("structs nest too deeply", limits::nesting);
        if (aggregate.total_members > limits::interface_entries) {
            throw LimitExceeded("this has too many members, with those of its structs", limits::interface_entries);
        }
    }
}

void close_aggregate(Context& context) {
    const Unit& unit = *context.unit;
    const Specifier& specifier = *unit.specifier;
    Aggregate& aggregate = *context.aggregates.at(&specifier);
    Cond empty = unit.when;
    for (const Variable* member : aggregate.members) empty -= member->when;
    context.oblige(CoverRule::empty_aggregate, unit.begin, empty);

    if (aggregate.is_block()) return;
    find_twins(context, aggregate);
    if (specifier.type == nullptr) return;
    const Hash hash = mix(specifier.type->hash, specifier.type_token);
    oblige_redefinitions(context, specifier.type, unit.when, unit.frame->scope, hash, Symbol::Kind::structure);
    Symbol& symbol = context.model.symbols.emplace_back(
        Symbol{Symbol::Kind::structure, unit.when, unit.frame->scope, specifier.type_token, hash});
    symbol.aggregate = &aggregate;
    context.symbols.declare(specifier.type, symbol);
}

}  // namespace shv::tool
