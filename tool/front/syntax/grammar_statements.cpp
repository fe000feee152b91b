#include "front/syntax/grammar.hpp"
#include "glsl/words.hpp"

namespace shv::tool {
namespace {

using State = Frame::Kind;

bool starts_statement(const Name& name) {
    constexpr std::array<std::string_view, 12> words{"if",   "else",    "for",    "while", "do",       "switch",
                                                     "case", "default", "return", "break", "continue", "discard"};
    return std::ranges::find(words, name.text) != words.end();
}

}  // namespace

const Frame* Grammar::read(Unit& unit) {
    const Frame* frame = unit.frame;
    switch (frame->kind) {
        case State::global: return cursor_.accept(";") ? frame : declaration(unit);
        case State::members: return cursor_.accept("}") ? closing_brace(unit) : declaration(unit);
        case State::after_type: unit.specifier = frame->specifier; return first_declarator(unit, frame->parent);
        case State::after_declarator: return later_declarator(unit);
        case State::first_parameter: return cursor_.accept(")") ? end_of_parameters(unit) : parameter(unit);
        case State::next_parameter: return parameter(unit);
        case State::after_parameter:
            if (cursor_.accept(",")) return frames_.replace(frame, State::next_parameter);
            return cursor_.accept(")") ? end_of_parameters(unit) : nullptr;
        case State::after_if: return cursor_.accept("else") ? frames_.replace(frame, State::else_body) : nullptr;
        case State::after_do:
            unit.kind = Unit::Kind::statement;
            if (!cursor_.accept("while") || !parenthesised(unit) || !cursor_.accept(";")) return nullptr;
            return frames_.after_statement(frame->parent);
        case State::for_test:
        case State::for_step:
        case State::while_test: return loop_header(unit);
        case State::skipping: return skip(unit);
        default: return statement(unit);
    }
}

const Frame* Grammar::statement(Unit& unit) {
    const Frame* frame = unit.frame;
    if (frame->kind != State::for_start) {
        if (cursor_.accept("{")) return frames_.push(frame, State::block);
        if (cursor_.accept("}")) return closing_brace(unit);
        if (!skip_attributes()) return nullptr;
        unit.keyword = cursor_.accept_if(starts_statement);
        if (unit.keyword != nullptr) return keyword_statement(unit);
    }
    if (cursor_.accept(";")) {
        unit.kind = Unit::Kind::empty_statement;
        return frames_.after_statement(frame);
    }
    if (sees_declaration()) return declaration(unit);
    unit.kind = Unit::Kind::statement;
    return cursor_.expression(unit.expression) && cursor_.accept(";") ? frames_.after_statement(frame) : nullptr;
}

const Frame* Grammar::keyword_statement(Unit& unit) {
    const Frame* frame = unit.frame;
    const Name& keyword = *unit.keyword;
    unit.kind = Unit::Kind::statement;
    if (keyword.is("else")) return nullptr;
    if (keyword.is("do")) return frames_.push(frame, State::do_body);
    if (keyword.is("if")) return parenthesised(unit) ? frames_.push(frame, State::if_body) : nullptr;
    if (keyword.is("for") || keyword.is("while")) {
        if (!cursor_.accept("(")) return nullptr;
        return frames_.push(frame, keyword.is("for") ? State::for_start : State::while_test);
    }
    if (keyword.is("switch")) {
        if (!parenthesised(unit) || !cursor_.accept("{")) return nullptr;
        return frames_.push(frame, State::switch_body, nullptr, unit.begin);
    }
    const bool is_label = keyword.is("case") || keyword.is("default");
    if (is_label) unit.kind = Unit::Kind::label;
    if (!cursor_.expression(unit.expression, is_label ? ":" : "") || !cursor_.accept(is_label ? ":" : ";"))
        return nullptr;
    return frames_.after_statement(frame);
}

const Frame* Grammar::closing_brace(Unit& unit) {
    const Frame* frame = unit.frame;
    unit.specifier = frame->specifier;
    switch (frame->kind) {
        case State::members: unit.kind = Unit::Kind::aggregate_close; return frames_.replace(frame, State::after_type);
        case State::function: unit.kind = Unit::Kind::body_close; return frame->parent;
        case State::switch_body: unit.kind = Unit::Kind::switch_close; [[fallthrough]];
        case State::block: return frames_.after_statement(frame->parent);
        default: return nullptr;
    }
}

const Frame* Grammar::loop_header(Unit& unit) {
    const State state = unit.frame->kind;
    unit.kind = Unit::Kind::statement;
    if (state != State::for_step && sees_declaration()) {
        unit.kind = Unit::Kind::variable;
        unit.specifier = specifier();
        unit.declarator.has_initializer = true;
        if (unit.specifier == nullptr || unit.specifier->type == nullptr ||
            unit.specifier->body != Specifier::Body::none || !declared_name(unit) || !cursor_.accept("=")) {
            return nullptr;
        }
    }
    if (!cursor_.expression(unit.expression) || !cursor_.accept(state == State::for_test ? ";" : ")")) return nullptr;
    return frames_.replace(unit.frame, state == State::for_test ? State::for_step : State::loop_body);
}

// After something unknown, the rest of its global declaration or function is passed over by counting braces.
const Frame* Grammar::skip(Unit& unit) {
    const Frame* frame = unit.frame;
    const Name* name = cursor_.any();
    if (name->is("{")) return frames_.push(frame, State::skipping);
    if (frame->parent == frames_.global()) return name->is(";") || name->is("}") ? frame->parent : frame;
    if (!name->is("}")) return frame;
    return frame->parent->parent == frames_.global() ? frames_.global() : frame->parent;
}

bool Grammar::parenthesised(Unit& unit) {
    return cursor_.accept("(") && cursor_.expression(unit.expression) && cursor_.accept(")");
}

bool Grammar::skip_attributes() {
    std::vector<Expression> attributes;
    return sizes(attributes);
}

// Two names in a row, with at most array sizes between them, are a declaration and cannot be anything else.
bool Grammar::sees_declaration() {
    const std::uint32_t start = cursor_.position();
    std::vector<Expression> between;
    const Name* first = cursor_.identifier();
    const bool result = first != nullptr && (first->is("struct") || (first->is("layout") && cursor_.sees("(")) ||
                                             (sizes(between) && cursor_.sees_identifier()));
    cursor_.rewind(start);
    return result;
}

}  // namespace shv::tool
