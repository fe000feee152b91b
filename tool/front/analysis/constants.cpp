#include "front/analysis/constants.hpp"

#include "base/condition/arithmetic.hpp"
#include "front/analysis/functions.hpp"

namespace shv::tool {
namespace {

constexpr Hash is_constant = 1;
constexpr Hash is_variable = 2;

bool is_integer_scalar(const Type& type) {
    const BuiltinType& builtin = type.builtin;
    const bool integral = builtin.scalar >= Scalar::boolean && builtin.scalar <= Scalar::unsigned_integer;
    return integral && builtin.bytes == 4 && builtin.rows == 1 && !type.is_array();
}

/// One expression, read with the names in scope now or with those that an initializer saw.
class Reader {
public:
    Reader(Context& context, Expression expression, const Variable* initialized = nullptr)
        : context_(context), expression_(expression), initialized_(initialized) {}

    [[nodiscard]] Fingerprint constness(Cond when) const {
        Cond variable;
        Cond measures;
        // glslang folds some built-in functions and not others, so each of them counts by its name.
        std::map<Hash, Cond> doubts;
        for_each_name(when, [&](const Name& name, Cond here, Cond is_field) {
            if (name.is("length")) measures |= is_field;
            for (const auto& [there, symbol] : resolve(&name, here - is_field)) {
                if (symbol == nullptr) {
                    if (!builtin_type(name.text) && !name.is("true") && !name.is("false")) doubts[name.hash] |= there;
                    for (const Symbol* function : context_.symbols.all(&name))
                        doubts[~name.hash] |= there & function->when;
                } else if (symbol->kind == Symbol::Kind::variable) {
                    add_constness(*symbol->variable, there, variable, doubts);
                }
            }
        });
        Fingerprint fingerprint(when - variable, is_constant);
        for (const auto& [hash, where] : doubts) extend(fingerprint, where, hash);
        fingerprint.add(variable - measures, is_variable);
        // The length of a variable is a constant.
        for (const auto& [there, hash] : text_fingerprint(variable & measures)) fingerprint.add(there, hash);
        return fingerprint;
    }

    [[nodiscard]] Fact<Value> value(Cond when, const Fingerprint& constness, bool is_integer) const {
        Fact<Value> result(constness.where([](Hash h) { return h == is_variable; }) & when, {Value::Kind::variable});
        Cond open = when - result.domain();
        if (is_integer && open.possible()) {
            for (const auto& [there, number] : evaluate(terms(open), open, Arithmetic::glsl).value) {
                if (!number) continue;
                result.add(there, Value::of(*number));
                open -= there;
            }
        }
        for (const auto& [there, hash] : text_fingerprint(open)) result.add(there, Value::decided_by(hash));
        return result;
    }

private:
    static void add_constness(const Variable& variable, Cond when, Cond& not_constant, std::map<Hash, Cond>& doubts) {
        if (variable.storage != Storage::constant) {
            not_constant |= when;
            return;
        }
        for (const auto& [there, hash] : variable.constness.within(when)) {
            if (hash == is_variable) {
                not_constant |= there;
            } else if (hash != is_constant) {
                doubts[hash] |= there;
            }
        }
    }

    [[nodiscard]] Fact<const Symbol*> resolve(const Name* name, Cond when) const {
        if (!when.possible()) return {};
        if (initialized_ == nullptr) return context_.symbols.resolve(name, when);
        const auto& seen = initialized_->names_in_initializer;
        const auto found = std::ranges::find(seen, name, [](const auto& entry) { return entry.first; });
        return found->second.within(when);
    }

    /// Calls `visit(name, where it stands, where it follows a dot)`.
    template <class Visit>
    void for_each_name(Cond when, const Visit& visit) const {
        Cond after_dot;
        for (const Item& item : expression_) {
            const Token& token = *item.token;
            if (token.name->is_identifier()) visit(*token.name, token.when & when, token.when & when & after_dot);
            after_dot = token.is(".") ? after_dot | token.when : after_dot - token.when;
        }
    }

    [[nodiscard]] std::vector<Term> terms(Cond when) const {
        std::vector<Term> result;
        add_terms(expression_, when, result);
        return result;
    }

    void add_terms(Expression items, Cond when, std::vector<Term>& terms) const {
        for (const Item* item = items.data(); item != items.data() + items.size(); item = item->next_sibling()) {
            const Token& token = *item->token;
            const Cond here = token.when & when;
            if (!here.possible()) continue;
            if (token.kind() == TokenKind::number) {
                const bool is_long = (token.name->text.back() | 0x20) == 'l';
                terms.push_back({here, {}, is_long ? Number() : integer_literal(token.name->text)});
            } else if (token.is("true") || token.is("false")) {
                terms.push_back({here, {}, token.is("true")});
            } else if (token.name->is_identifier()) {
                add_name_terms(token.name, here, terms);
            } else {
                terms.push_back({here, token.name->text, {}});
                if (!token.is("(")) continue;
                add_terms(item->inside(), here, terms);
                terms.push_back({here, ")", {}});
            }
        }
    }

    void add_name_terms(const Name* name, Cond when, std::vector<Term>& terms) const {
        for (const auto& [here, symbol] : resolve(name, when)) {
            Variable* variable = symbol != nullptr ? symbol->variable : nullptr;
            if (variable == nullptr || variable->storage != Storage::constant || !is_integer_scalar(*variable->type)) {
                terms.push_back({here, {}, {}});
                continue;
            }
            for (const auto& [there, value] : initial_value(context_, *variable).within(here)) {
                terms.push_back({there, {}, value.known() ? Number(value.number) : Number()});
            }
        }
    }

    /// The text, with everything that its names stand for.
    [[nodiscard]] Fingerprint text_fingerprint(Cond when) const {
        Fingerprint fingerprint(when, 0);
        if (fingerprint.empty()) return fingerprint;
        for (const Item& item : expression_) {
            extend(fingerprint, item.token->when, item.token->name->hash);
            // Closing brackets are not items, so the place where one stands is marked by the count before it.
            if (item.size > 0) extend(fingerprint, item.token->when, item.size);
        }
        for_each_name(when, [&](const Name& name, Cond here, Cond is_field) {
            if (const auto* fields = is_field.possible() ? context_.fields.find(&name) : nullptr) {
                for (const Variable* field : *fields)
                    extend(fingerprint, is_field & field->when, mix(field->token, field->shape));
            }
            for (const auto& [there, symbol] : resolve(&name, here - is_field))
                add_meaning(fingerprint, name, symbol, there);
        });
        return fingerprint;
    }

    void add_meaning(Fingerprint& fingerprint, const Name& name, const Symbol* symbol, Cond when) const {
        if (symbol == nullptr) {
            add_results(fingerprint, name, when);
            if (!name.text.starts_with("gl_")) return;
            context_.split(fingerprint, CoverRule::stage_layout, context_.stage_layout.within(when));
            context_.split(fingerprint, CoverRule::builtin_blocks, context_.builtin_blocks.within(when));
        } else if (symbol->kind == Symbol::Kind::structure) {
            extend(fingerprint, member_sequence(*symbol->aggregate, when));
        } else if (Variable* variable = symbol->variable) {
            extend(fingerprint, when, mix(variable->shape, variable->storage));
            if (variable->storage == Storage::constant) {
                extend(fingerprint, initial_value(context_, *variable).within(when));
                // A list in braces gives its values to the members in order.
                const Aggregate* aggregate = variable->type->aggregate;
                if (aggregate != nullptr) extend(fingerprint, member_sequence(*aggregate, when));
            }
            if (variable->type->is_unsized())
                context_.split(fingerprint, CoverRule::stage_layout, context_.stage_layout.within(when));
        }
    }

    /// The `length()` of what a call returns is a constant, and depends on the overload that the call goes to.
    void add_results(Fingerprint& fingerprint, const Name& name, Cond when) const {
        const std::vector<Function*>* headers = context_.headers.find(&name);
        if (headers == nullptr) return;
        for (const Function* header : *headers) {
            const Cond here = when & header->declared;
            if (headers->size() > 1) extend(fingerprint, signature(*header, here));
            extend(fingerprint, header->returns.within(here));
        }
    }

    Context& context_;
    Expression expression_;
    const Variable* initialized_;
};

}  // namespace

Fingerprint constness(Context& context, Expression expression, Cond when) {
    return Reader(context, expression).constness(when);
}

Fact<Value> value_of(Context& context, Expression expression, Cond when) {
    Cond written;
    for (const Item& item : expression) written |= item.token->when;
    const Reader reader(context, expression);
    Fact<Value> value = reader.value(when & written, reader.constness(when & written), true);
    value.add(when - written, {});
    return value;
}

void remember_initializer(Context& context, Variable& variable) {
    variable.constness = constness(context, variable.unit->expression, variable.when);
    auto& seen = variable.names_in_initializer;
    for (const Item& item : variable.unit->expression) {
        const Name* name = item.token->name;
        const auto name_of = [](const auto& entry) { return entry.first; };
        if (name->is_identifier() && std::ranges::find(seen, name, name_of) == seen.end()) {
            seen.emplace_back(name, context.symbols.resolve(name, variable.when));
        }
    }
}

const Fact<Value>& initial_value(Context& context, Variable& wanted) {
    // Constants may build on each other in chains of any length, so those underneath are worked out first.
    std::vector<Variable*> open{&wanted};
    while (!open.empty()) {
        Variable& variable = *open.back();
        const std::size_t waiting = open.size();
        if (!variable.value) {
            for (const auto& [name, symbols] : variable.names_in_initializer) {
                for (const auto& [when, symbol] : symbols) {
                    Variable* used = symbol != nullptr ? symbol->variable : nullptr;
                    if (used != nullptr && used->storage == Storage::constant && !used->value) open.push_back(used);
                }
            }
            if (open.size() > waiting) continue;
            variable.value = Reader(context, variable.unit->expression, &variable)
                                 .value(variable.when, variable.constness, is_integer_scalar(*variable.type));
        }
        open.pop_back();
    }
    return *wanted.value;
}

Fingerprint member_sequence(const Aggregate& aggregate, Cond when) {
    Fingerprint fingerprint(when, 0);
    for (const Variable* member : aggregate.members) {
        extend(fingerprint, member->when, mix(member->name->hash, member->hash()));
        if (member->type->aggregate != nullptr)
            extend(fingerprint, member_sequence(*member->type->aggregate, when & member->when));
    }
    return fingerprint;
}

}  // namespace shv::tool
