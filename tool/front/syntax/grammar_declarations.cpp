#include "front/syntax/grammar.hpp"
#include "glsl/words.hpp"

namespace shv::tool {

using State = Frame::Kind;

const Frame* Grammar::declaration(Unit& unit) {
    const Frame* frame = unit.frame;
    if (frame->kind != State::members && cursor_.accept("precision")) return precision(unit);
    Specifier* opening = specifier();
    unit.specifier = opening;
    if (opening == nullptr) return nullptr;
    if (opening->body != Specifier::Body::none) {
        unit.kind = Unit::Kind::aggregate_open;
        return frames_.push(frame, State::members, opening);
    }
    const bool may_be_name = opening->type != nullptr && opening->sizes.empty() && !builtin_type(opening->type->text) &&
                             (opening->has("invariant") || opening->has("precise"));
    if (may_be_name && frame->kind != State::members && !cursor_.sees_identifier()) {
        unit.kind = Unit::Kind::requalification;
        unit.declarator.name = std::exchange(opening->type, nullptr);
        unit.declarator.token = opening->type_token;
        return frames_.push(frame, State::after_declarator, opening);
    }
    return first_declarator(unit, frame);
}

const Frame* Grammar::precision(Unit& unit) {
    unit.kind = Unit::Kind::precision;
    unit.specifier = specifier();
    if (unit.specifier == nullptr || unit.specifier->type == nullptr || unit.specifier->body != Specifier::Body::none) {
        return nullptr;
    }
    return cursor_.accept(";") ? frames_.after_statement(unit.frame) : nullptr;
}

const Frame* Grammar::first_declarator(Unit& unit, const Frame* owner) {
    const bool is_member = owner->kind == State::members;
    if (!is_member && cursor_.accept(";")) {
        unit.kind = Unit::Kind::bare_declaration;
        return frames_.after_statement(owner);
    }
    const bool has_type = unit.specifier->type != nullptr || unit.specifier->body != Specifier::Body::none;
    if (has_type && !is_member && cursor_.sees(",")) {  // `float, a;` is legal
        unit.kind = Unit::Kind::bare_declaration;
        return frames_.push(owner, State::after_declarator, unit.specifier);
    }
    if (!has_type || !declared_name(unit)) return nullptr;
    if (!is_member && cursor_.accept("(")) {
        unit.kind = Unit::Kind::function_open;
        // A function is known by its specifier, so alternative names after one specifier each need their own.
        if (unit.frame != owner) return nullptr;
        return frames_.push(owner, State::first_parameter, unit.specifier);
    }
    return finish_declarator(unit, owner);
}

const Frame* Grammar::later_declarator(Unit& unit) {
    const Frame* frame = unit.frame;
    unit.specifier = frame->specifier;
    if (cursor_.accept(";")) return frames_.after_statement(frame->parent);
    if (unit.specifier->body == Specifier::Body::block || !cursor_.accept(",")) return nullptr;
    unit.declarator.comma = cursor_.position() - 1;
    if (!declared_name(unit)) return nullptr;
    if (unit.specifier->type == nullptr && unit.specifier->body == Specifier::Body::none) {
        unit.kind = Unit::Kind::requalification;
        return frame;
    }
    return finish_declarator(unit, frame->parent);
}

const Frame* Grammar::finish_declarator(Unit& unit, const Frame* owner) {
    const bool is_member = owner->kind == State::members;
    unit.kind = is_member ? Unit::Kind::member : Unit::Kind::variable;
    if (!sizes(unit.declarator.sizes)) return nullptr;
    unit.declarator.has_initializer = !is_member && cursor_.accept("=");
    if (unit.declarator.has_initializer && !cursor_.expression(unit.expression, ",", true)) return nullptr;
    return frames_.push(owner, State::after_declarator, unit.specifier);
}

const Frame* Grammar::parameter(Unit& unit) {
    unit.kind = Unit::Kind::parameter;
    unit.specifier = specifier();
    if (unit.specifier == nullptr || unit.specifier->type == nullptr || unit.specifier->body != Specifier::Body::none) {
        return nullptr;
    }
    if (declared_name(unit) && !sizes(unit.declarator.sizes)) return nullptr;
    return frames_.replace(unit.frame, State::after_parameter);
}

const Frame* Grammar::end_of_parameters(Unit& unit) {
    const Frame* owner = unit.frame->parent;
    unit.specifier = unit.frame->specifier;
    if (!skip_attributes()) return nullptr;
    if (cursor_.accept(";")) {
        unit.kind = Unit::Kind::prototype;
        return frames_.after_statement(owner);
    }
    unit.kind = Unit::Kind::body_open;
    return owner->kind == State::global && cursor_.accept("{") ? frames_.replace(unit.frame, State::function) : nullptr;
}

Specifier* Grammar::specifier() {
    Specifier result;
    result.first = cursor_.next_visible(cursor_.position(), cursor_.when());
    if (!qualifiers(result)) return nullptr;
    const bool qualified = !result.qualifiers.empty() || !result.layout.empty();
    const bool is_struct = cursor_.accept("struct");
    if (is_struct) result.type_token = cursor_.position() - 1;
    result.type = cursor_.identifier();
    if (is_struct) {
        if (!cursor_.accept("{")) return nullptr;
        result.body = Specifier::Body::structure;
        if (result.type != nullptr && is_qualifier(result.type->text))
            structs_named_like_qualifiers_.push_back({cursor_.when(), result.type});
    } else if (result.type != nullptr) {
        result.type_token = cursor_.position() - 1;
        if (qualified && cursor_.accept("{")) {
            result.body = Specifier::Body::block;
        } else if (!sizes(result.sizes)) {
            return nullptr;
        }
    } else if (!qualified) {
        return nullptr;
    }
    result.end = cursor_.position();
    return &specifiers_.emplace_back(std::move(result));
}

bool Grammar::qualifiers(Specifier& specifier) {
    // Older versions leave words such as `sample` free, and a struct may be named so.
    std::vector<const Name*> structs;
    for (const auto& [when, name] : structs_named_like_qualifiers_) {
        if (!when.meets(cursor_.when())) continue;
        cursor_.narrow(when & cursor_.when());
        structs.push_back(name);
    }
    const auto is_word = [&](const Name& name) {
        return name.is("layout") || (is_qualifier(name.text) && std::ranges::count(structs, &name) == 0);
    };
    while (const Name* word = cursor_.accept_if(is_word)) {
        // So may a variable, as in `invariant centroid;`.
        const bool may_be_name =
            specifier.qualifiers.size() == 1 && specifier.has("invariant") && !is_among(word->text, "in out");
        if (may_be_name && (cursor_.sees(";") || cursor_.sees(","))) {
            cursor_.rewind(cursor_.position() - 1);
            break;
        }
        specifier.qualifiers.push_back(word);
        if (word->is("layout") && !layout(specifier)) return false;
    }
    return true;
}

bool Grammar::layout(Specifier& specifier) {
    const std::uint32_t opener = cursor_.position() - 1;
    if (!cursor_.accept("(")) return false;
    for (bool more = true; more;) {
        const Name* key = cursor_.identifier();
        LayoutEntry entry{key, false, {}, opener, cursor_.position() - 1, 0};
        if (key == nullptr) return false;
        entry.has_value = cursor_.accept("=");
        if (entry.has_value && !cursor_.expression(entry.value, ",")) return false;
        more = cursor_.accept(",");
        if (!more && !cursor_.accept(")")) return false;
        entry.end = cursor_.position() - 1;
        specifier.layout.push_back(entry);
    }
    return true;
}

bool Grammar::declared_name(Unit& unit) {
    unit.declarator.name = cursor_.identifier();
    unit.declarator.token = cursor_.position() - 1;
    return unit.declarator.name != nullptr;
}

bool Grammar::sizes(std::vector<Expression>& result) {
    while (cursor_.accept("[")) {
        if (!cursor_.expression(result.emplace_back()) || !cursor_.accept("]")) return false;
    }
    return true;
}

}  // namespace shv::tool
