#include "front/analysis/statements.hpp"

#include "front/analysis/constants.hpp"
#include "front/analysis/expressions.hpp"
#include "front/analysis/operand.hpp"

namespace shv::tool {
namespace {

// What a switch has had. Whether the weaker kinds count as a statement is for glslang to say.
enum Seen : std::uint32_t {
    seen_label = 1U << 0,
    seen_statement = 1U << 1,
    seen_constant = 1U << 2,
    seen_declaration = 1U << 3,
    seen_braces = 1U << 4,
    seen_semicolon = 1U << 5,
};

bool lacks_label(std::uint32_t seen) { return seen != 0 && (seen & seen_label) == 0; }

std::uint32_t kind_seen(const Unit& unit, const StageText& text) {
    switch (unit.kind) {
        case Unit::Kind::statement: return seen_statement;
        case Unit::Kind::empty_statement: return seen_semicolon;
        case Unit::Kind::variable:
            if (!unit.declarator.has_initializer) return seen_declaration;
            return unit.specifier->has("const") ? seen_constant : seen_statement;
        case Unit::Kind::punctuation: return text.tokens[unit.begin].is("{") ? std::uint32_t{seen_braces} : 0;
        case Unit::Kind::label:
        case Unit::Kind::switch_close: return 0;
        default: return seen_declaration;
    }
}

void return_statement(Context& context, Fingerprint& fingerprint) {
    const Unit& unit = *context.unit;
    Function& function = *context.function;
    context.split(fingerprint, CoverRule::return_type, function.returns);
    for (const Item& item : unit.expression) function.returns_value |= item.token->when & unit.when;
    if (function.name->is("main")) context.returned_from_main |= unit.when;
}

/// Where the unit stands, as far as it can matter to a jump or a label.
Hash surroundings(const Context& context) {
    const Frame& frame = *context.unit->frame;
    if (!applies(CoverRule::statement_context)) return 0;
    return mix(0, frame.in_loop, frame.switch_token != no_token);
}

SwitchState& enclosing_switch(Context& context) { return context.switches[context.unit->frame->switch_token]; }

}  // namespace

void statement(Context& context) {
    const Unit& unit = *context.unit;
    const Frame::Kind place = unit.frame->kind;
    Fingerprint fingerprint = expression_fingerprint(context, unit.expression, unit.when);
    const bool is_test =
        place == Frame::Kind::for_test || place == Frame::Kind::while_test || place == Frame::Kind::after_do;
    extend(fingerprint, unit.when,
           mix(unit.keyword != nullptr ? unit.keyword->hash : 0, is_test ? place : Frame::Kind::global));
    if (unit.keyword != nullptr) {
        if (unit.keyword->is("return")) return_statement(context, fingerprint);
        if (unit.keyword->is("break") || unit.keyword->is("continue"))
            extend(fingerprint, unit.when, surroundings(context));
    }
    context.oblige(fingerprint);
}

void label(Context& context) {
    const Unit& unit = *context.unit;
    Fingerprint fingerprint = index_fingerprint(context, unit.expression, unit.when);
    const bool directly_in_switch = unit.frame->kind == Frame::Kind::switch_body;
    extend(fingerprint, unit.when,
           mix(unit.keyword->hash, surroundings(context), directly_in_switch && applies(CoverRule::statement_context)));
    context.oblige(fingerprint);
    if (!directly_in_switch) return;

    SwitchState& state = enclosing_switch(context);
    const Fact<Value> value = value_of(context, unit.expression, unit.when);
    for (const SwitchState::Label& earlier : state.labels) {
        for (const auto& [when, a] : earlier.value) {
            for (const auto& [here, b] : value) {
                if (a != b && (a.known() || !a.present()) && (b.known() || !b.present())) continue;
                context.oblige(CoverRule::switch_labels, unit.begin, when & here,
                               mix(earlier.token, a.hash(), b.hash()));
            }
        }
    }
    state.labels.push_back({unit.begin, value});

    const Cond early = state.since_label.where(lacks_label) & unit.when;
    context.early_fault(unit.begin, early, "nothing can come before the first label of a switch");
    state.since_label.set(unit.when, seen_label);
}

void close_switch(Context& context) {
    const SwitchState& state = enclosing_switch(context);
    context.first = context.unit->frame->switch_token;
    Fingerprint fingerprint(context.unit->when, 1);
    extend(fingerprint, state.since_label);
    context.oblige(CoverRule::switch_order, context.first, fingerprint);
    const auto where = [&](auto test) { return state.since_label.where(test) & context.unit->when; };
    context.fault(context.unit->begin, where([](std::uint32_t seen) { return seen == seen_label; }),
                  "the last label of a switch needs a statement");
    context.early_fault(context.first, where(lacks_label), "this switch has statements but no label");
}

void note_in_switch(Context& context) {
    const Unit& unit = *context.unit;
    if (unit.frame->switch_token == no_token) return;
    const std::uint32_t kind = kind_seen(unit, context.text);
    enclosing_switch(context).since_label.update(unit.when, [&](std::uint32_t seen) {
        seen |= kind;
        return (seen & seen_statement) != 0 ? seen & (seen_label | seen_statement) : seen;
    });
}

}  // namespace shv::tool
