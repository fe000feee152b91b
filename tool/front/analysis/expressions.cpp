#include "front/analysis/expressions.hpp"

#include <algorithm>

#include "front/analysis/constants.hpp"
#include "front/analysis/extents.hpp"
#include "front/analysis/operand.hpp"

namespace shv::tool {
namespace {

/// The type of a literal that is certain to be valid in every version; else nothing, and it counts by its spelling.
std::string_view plain_literal_type(const Name& name) {
    if (name.is("true") || name.is("false")) return "bool";
    if (name.kind != TokenKind::number || name.text.size() > 32) return {};
    const auto digits = static_cast<std::size_t>(std::ranges::count_if(name.text, is_digit));
    if (digits == name.text.size()) return digits <= 9 && (digits == 1 || name.text[0] != '0') ? "int" : "";
    return digits + 1 == name.text.size() && contains(name.text, ".") ? "float" : "";
}

/// For other well-formed literals: a hash that only those with the same type and demands on the version share.
Hash literal_class(const Name& name) {
    std::string pattern;
    for (const char c : name.text) {
        if (!is_digit(c) || pattern.empty() || pattern.back() != '0') pattern += is_digit(c) ? '0' : c;
    }
    const bool is_short_decimal = name.text.size() <= 9 && (name.text[0] != '0' || contains(pattern, "."));
    return is_short_decimal ? mix(hash_text(pattern), 1) : name.hash;
}

/// Reads the items of one bracket level from left to right.
class Walk {
public:
    Walk(Context& context, Expression items, Cond when)
        : context_(context), end_(items.data() + items.size()), when_(when), fingerprint_(when, 0) {
        for (const Item* item = items.data(); item != end_; item = item->next_sibling()) step(*item);
    }

    /// The value of a sequence is its last operand, if it is a struct at all.
    Operand result() && { return {std::move(fingerprint_), std::move(last_whole_), last_uncertain_}; }

private:
    void step(const Item& item) {
        const Token& token = *item.token;
        Cond here = token.when & when_;
        if (!here.possible()) return;
        const Cond after_dot = after_dot_ & here;
        after_dot_ = token.is(".") ? after_dot_ | here : after_dot_ - here;
        for (const auto& [group, when] : taken_) {
            if (group == &item) here -= when;
        }
        std::erase_if(taken_, [&](const auto& entry) { return entry.first == &item; });
        if (!here.possible()) return;

        if (token.name->is_identifier()) {
            if (after_dot.possible()) accept(field(item, after_dot), item, after_dot);
            if ((here - after_dot).possible()) name(item, here - after_dot);
        } else if (token.is("[")) {
            extend(fingerprint_, here, token.name->hash);
            extend(fingerprint_, index_fingerprint(context_, item.inside(), here));
        } else if (token.is("(") || token.is("{")) {
            extend(fingerprint_, here, token.name->hash);
            accept(Walk(context_, item.inside(), here).result(), item, here);
        } else {
            extend(fingerprint_, here, token.kind() == TokenKind::number ? literal(*token.name) : token.name->hash);
        }
    }

    void refer(const Item& item, Reference::Kind kind, Cond when, const Variable* variable = nullptr) {
        context_.refer(context_.index_of(item.token), kind, when, variable);
    }

    Hash literal(const Name& name) {
        const std::string_view type = plain_literal_type(name);
        if (type.empty()) return literal_class(name);
        return read_only_shape(*context_.model.type({type, builtin_type(type).value_or(BuiltinType()), nullptr, {}}));
    }

    /// Calls `visit(next, where)` for each item that can follow `item`; `next` is null where none does.
    template <class Visit>
    void for_each_next(const Item& item, Cond when, const Visit& visit) const {
        for (const Item* next = item.next_sibling(); next != end_ && when.possible(); next = next->next_sibling()) {
            if (const Cond here = when & next->token->when; here.possible()) visit(next, here);
            when -= next->token->when;
        }
        if (when.possible()) visit(nullptr, when);
    }

    [[nodiscard]] Cond followed_by(const Item& item, Cond when, std::string_view text) const {
        Cond result;
        for_each_next(item, when, [&](const Item* next, Cond here) {
            if (next != nullptr && next->token->is(text)) result |= here;
        });
        return result;
    }

    /// Makes `operand`, which ends with `last`, the next one of the sequence.
    void accept(const Operand& operand, const Item& last, Cond when) {
        extend(fingerprint_, operand.fingerprint);
        uncertain_ = (uncertain_ - when) | operand.uncertain;
        if (!current_.empty()) current_ = current_.within(!when);
        // In `(items[0].v)` the value is the member, and no longer the struct that it was taken from.
        if (!last_whole_.empty()) last_whole_ = last_whole_.within(!when);
        last_uncertain_ -= when;
        if (operand.aggregate.empty() && !operand.uncertain.possible()) return;

        const Cond whole = !followed_by(last, when, ".");
        last_uncertain_ |= operand.uncertain & whole;
        for (const auto& [here, aggregate] : operand.aggregate) {
            current_.add(here, aggregate);
            if (!here.meets(whole)) continue;
            last_whole_.add(here & whole, aggregate);
            split_by_traits(context_, fingerprint_, {{}, {}, aggregate, {}}, here & whole);
        }
    }

    void name(const Item& item, Cond when) {
        const Name& name = *item.token->name;
        if (name.is("true") || name.is("false")) return extend(fingerprint_, when, literal(name));
        Cond plain;
        for_each_next(item, when, [&](const Item* next, Cond here) {
            if (next != nullptr && next->token->is("(")) {
                taken_.emplace_back(next, here);
                accept(call(context_, item, *next, here), *next, here);
            } else if (next != nullptr && next->token->is("[")) {
                plain |= here - array_constructor(item, *next, here);
            } else {
                plain |= here;
            }
        });
        if (plain.possible()) accept(variable(item, plain), item, plain);
    }

    /// Reads `type[size](...)` and returns where that is what stands here.
    Cond array_constructor(const Item& name, const Item& size, Cond when) {
        Cond result;
        for_each_next(size, when, [&](const Item* next, Cond here) {
            if (next == nullptr || !next->token->is("(")) return;
            for (const auto& [there, type] : named_type(context_, context_.index_of(name.token), here)) {
                accept(construct_array(context_, *type, size, *next, there), *next, there);
            }
            taken_.emplace_back(&size, here);
            taken_.emplace_back(next, here);
            result |= here;
        });
        return result;
    }

    Operand variable(const Item& item, Cond when) {
        const Name& name = *item.token->name;
        Operand operand;
        for (const auto& [here, symbol] : context_.symbols.resolve(&name, when)) {
            if (symbol == nullptr || !applies(CoverRule::names)) {
                operand.fingerprint.add(here, name.hash);
                if (!name.text.starts_with("gl_")) refer(item, Reference::Kind::undeclared, here);
            } else if (symbol->variable == nullptr || symbol->kind != Symbol::Kind::variable) {
                operand.fingerprint.add(here, symbol->hash);
            } else {
                refer(item, Reference::Kind::variable, here, symbol->variable);
                use(*symbol->variable, item, here, operand);
            }
        }
        if (name.text.starts_with("gl_")) builtin(item, when, operand);
        return operand;
    }

    void use(Variable& variable, const Item& item, Cond when, Operand& operand) {
        operand.add(when, variable.shape, *variable.type);
        for (Variable* used = &variable; used != nullptr && used->storage >= Storage::uniform; used = used->block) {
            used->used |= when;
            if (used->uses.empty() || used->uses.back().function != context_.function)
                used->uses.push_back({context_.function, {}});
            used->uses.back().when |= when;
        }
        if (!variable.type->is_unsized()) return;
        // Its indices give it its size, wherever they stand.
        if (variable.storage != Storage::buffer) context_.pinned.push_back({when, context_.function});
        note_index(variable.highest_index, item, when);
        if (variable.storage == Storage::in || variable.storage == Storage::out) {
            context_.split(operand.fingerprint, CoverRule::stage_layout, context_.stage_layout.within(when));
        }
    }

    void builtin(const Item& item, Cond when, Operand& operand) {
        const std::string_view name = item.token->name->text;
        context_.builtins_used[name] |= when;
        // Old versions want gl_Position written, and any mention of the other two makes a stage run for each sample.
        if (is_among(name, "gl_Position gl_SampleID gl_SamplePosition"))
            context_.telling_builtins[name].push_back({when, context_.function});
        refer(item, Reference::Kind::builtin, when);
        context_.module.builtins_indexed_freely[name] |= note_index(context_.builtin_indices[name], item, when);
        context_.split(operand.fingerprint, CoverRule::stage_layout, context_.stage_layout.within(when));
        context_.split(operand.fingerprint, CoverRule::builtin_blocks, context_.builtin_blocks.within(when));
    }

    /// Raises `highest` to the index that follows the name, and returns where that index is no constant.
    Cond note_index(Fact<Value>& highest, const Item& array, Cond when) {
        Cond free;
        for_each_next(array, when, [&](const Item* next, Cond here) {
            if (next == nullptr || !next->token->is("[")) return;
            const Fact<Value> index = value_of(context_, next->inside(), here);
            highest.add(here - highest.domain(), Value::of(0));
            highest.fold(
                index, [](Value old, Value now) { return now.kind == Value::Kind::variable ? old : larger(old, now); });
            free |= index.where([](Value value) { return value.kind == Value::Kind::variable; });
        });
        return free;
    }

    /// `s.a` depends on the member `a`, and not on the other members of `s`.
    Operand field(const Item& item, Cond when) {
        const Name* name = item.token->name;
        Operand operand;
        Cond unexplained = when;
        for (const auto& [here, aggregate] : current_.within(when)) {
            for (Variable* member : aggregate->members) {
                const Cond there = member->name == name ? here & member->when & unexplained : Cond::never();
                if (!there.possible() || !applies(CoverRule::members)) continue;
                refer(item, Reference::Kind::member, there, member);
                use(*member, item, there, operand);
                unexplained -= there;
            }
        }
        // The name counts too, since after a bracket with an operator in it, as in `(s == t).x`, it is a swizzle.
        operand.fingerprint.add(unexplained, 0);
        extend(operand.fingerprint, when, name->hash);
        if (const auto* namesakes = context_.fields.find(name); namesakes != nullptr && uncertain_.meets(when)) {
            refer(item, Reference::Kind::member, unexplained & uncertain_);
            for (const Variable* member : *namesakes) {
                const Cond there = uncertain_ & when & member->when;
                extend(operand.fingerprint, there, mix(member->token, member->shape));
                split_by_traits(context_, operand.fingerprint, *member->type, there);
                if (member->type->aggregate != nullptr) operand.uncertain |= there;
            }
        }
        if (name->text.starts_with("gl_")) builtin(item, when, operand);
        return operand;
    }

    Context& context_;
    const Item* end_;
    Cond when_;
    Fingerprint fingerprint_;
    Cond after_dot_;
    Fact<const Aggregate*> current_;
    Cond uncertain_;
    Fact<const Aggregate*> last_whole_;
    Cond last_uncertain_;
    std::vector<std::pair<const Item*, Cond>> taken_;  // groups ahead that were read with the name before them
};

}  // namespace

Fingerprint expression_fingerprint(Context& context, Expression expression, Cond when) {
    return Walk(context, expression, when).result().fingerprint;
}

Fingerprint index_fingerprint(Context& context, Expression index, Cond when) {
    Fingerprint fingerprint = expression_fingerprint(context, index, when);
    context.split(fingerprint, CoverRule::constant_values, value_of(context, index, when));
    return fingerprint;
}

Hash read_only_shape(const Type& type) { return mix(type.hash, Storage::read_only); }

Fact<const Type*> named_type(Context& context, std::uint32_t token, Cond when) {
    const Name* name = context.text.tokens[token].name;
    const Fact<const Symbol*> symbols = context.symbols.resolve(name, when);
    context.refer(token, Reference::Kind::structure,
                  symbols.where([](const Symbol* s) { return s != nullptr && s->kind == Symbol::Kind::structure; }));
    return symbols.map([&](const Symbol* symbol) {
        if (symbol == nullptr) {
            return context.model.type(
                {usual_spelling(name->text), builtin_type(name->text).value_or(BuiltinType()), nullptr, {}});
        }
        // Anything but a struct hides the type, which gives a type that nothing else has.
        if (symbol->kind != Symbol::Kind::structure) return context.model.type({"?", {}, nullptr, {}});
        return context.model.type({name->text, {}, symbol->aggregate, {}});
    });
}

void split_by_traits(const Context& context, Fingerprint& fingerprint, const Type& type, Cond when,
                     std::uint32_t traits) {
    if (type.aggregate == nullptr) return;
    const auto relevant = [&](std::uint32_t all) { return all & traits; };
    context.split(fingerprint, CoverRule::struct_traits, type.aggregate->traits.within(when).map(relevant));
    context.split(fingerprint, CoverRule::struct_traits, type.aggregate->twins.within(when));
}

}  // namespace shv::tool
