#include "front/analysis/analysis.hpp"

#include "front/analysis/constants.hpp"
#include "front/analysis/declarations.hpp"
#include "front/analysis/extensions.hpp"
#include "front/analysis/functions.hpp"
#include "front/analysis/stage_rules.hpp"
#include "front/analysis/statements.hpp"
#include "front/syntax/parser.hpp"

namespace shv::tool {
namespace {

void apply_rules(Context& context) {
    const Unit& unit = *context.unit;
    switch (unit.kind) {
        case Unit::Kind::punctuation:
        case Unit::Kind::empty_statement:
            // Whether a lone semicolon may stand outside a function depends on the version.
            if (unit.frame->kind == Frame::Kind::global) context.oblige({unit.when, 0});
            return;
        case Unit::Kind::precision: return precision_statement(context);
        case Unit::Kind::bare_declaration: return bare_declaration(context);
        case Unit::Kind::requalification: return requalification(context);
        case Unit::Kind::variable: return variable_declaration(context);
        case Unit::Kind::member: return add_member(context);
        case Unit::Kind::parameter: return add_parameter(context);
        case Unit::Kind::aggregate_open: return open_aggregate(context);
        case Unit::Kind::aggregate_close: return close_aggregate(context);
        case Unit::Kind::function_open: return open_function(context);
        case Unit::Kind::prototype:
        case Unit::Kind::body_open: return close_header(context);
        case Unit::Kind::body_close: return close_body(context);
        case Unit::Kind::statement: return statement(context);
        case Unit::Kind::label: return label(context);
        case Unit::Kind::switch_close: return close_switch(context);
        case Unit::Kind::unknown:
            context.module.unparsed |= unit.when;
            return context.oblige(CoverRule::unknown_syntax, unit.begin, unit.when, mix(0, unit.end, unit.when.id()),
                                  true);
    }
}

/// The function whose text a frame is in. A prototype inside a body is part of that body.
Function* enclosing_function(Context& context, const Frame* frame) {
    const Specifier* outermost = nullptr;
    for (; frame->function != nullptr; frame = frame->parent) outermost = frame->function;
    return outermost == nullptr ? nullptr : context.functions.at(outermost);
}

void walk(Context& context) {
    Module& module = context.module;
    module.syntax = parse(module.text);
    module.references.reserve(module.text.tokens.size() / 4);
    if (context.collects_obligations) context.obligation_positions.reserve(2 * module.syntax->units.size());
    try {
        const ExtensionSettings settings(context);
        for (const Unit& unit : module.syntax->units) {
            context.unit = &unit;
            context.first = unit.specifier != nullptr ? std::min(unit.specifier->first, unit.begin) : unit.begin;
            // An initializer that breaks off is reported at the separator after it.
            context.last = unit.declarator.has_initializer ? unit.end : unit.end - 1;
            context.function = enclosing_function(context, unit.frame);
            context.unit_extensions = settings.of_unit(unit);
            context.symbols.leave_to(unit.frame->scope, unit.when);
            note_in_switch(context);
            apply_rules(context);
        }
        context.function = nullptr;
        context.unit_extensions = {};
        call_graph_rules(context);
        end_of_stage_rules(context);
        for (Variable* variable : module.model.interface) {
            if (variable->storage == Storage::uniform && variable->unit->declarator.has_initializer)
                initial_value(context, *variable);
        }
        context.first = 0;
        settings.split_all();
    } catch (const LimitExceeded& limit) {
        throw Fatal(module.text.error(context.first, limit.what()));
    }
    std::ranges::stable_sort(module.references, {}, &Reference::token);
    std::ranges::stable_sort(module.calls, {}, &Call::token);
    find_private_texts(module);
}

Module read(StageText text, Names& names, bool with_obligations) {
    Module module;
    module.text = std::move(text);
    Context context(module, names, with_obligations);
    walk(context);
    return module;
}

}  // namespace

Module analyse(StageText text, Names& names) { return read(std::move(text), names, true); }

Module resolve(StageText text, Names& names) { return read(std::move(text), names, false); }

}  // namespace shv::tool
