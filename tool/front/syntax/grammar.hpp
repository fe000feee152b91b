#pragma once

#include "base/condition/fact.hpp"
#include "front/syntax/cursor.hpp"
#include "front/syntax/frames.hpp"

namespace shv::tool {

/// GLSL's declarations and statements, one unit at a time. Inside expressions it only matches brackets.
class Grammar {
public:
    Grammar(Cursor& cursor, Frames& frames, std::deque<Specifier>& specifiers)
        : cursor_(cursor), frames_(frames), specifiers_(specifiers) {}

    /// Fills in the unit that starts at the cursor in state `unit.frame`. Returns the next state, or null if the
    /// tokens are no unit.
    const Frame* read(Unit& unit);

private:
    const Frame* statement(Unit& unit);
    const Frame* keyword_statement(Unit& unit);
    const Frame* closing_brace(Unit& unit);
    const Frame* loop_header(Unit& unit);
    const Frame* skip(Unit& unit);
    bool parenthesised(Unit& unit);
    bool sees_declaration();

    const Frame* declaration(Unit& unit);
    const Frame* precision(Unit& unit);
    const Frame* first_declarator(Unit& unit, const Frame* owner);
    const Frame* later_declarator(Unit& unit);
    const Frame* finish_declarator(Unit& unit, const Frame* owner);
    const Frame* parameter(Unit& unit);
    const Frame* end_of_parameters(Unit& unit);
    Specifier* specifier();
    bool qualifiers(Specifier& specifier);
    bool layout(Specifier& specifier);
    bool declared_name(Unit& unit);
    bool sizes(std::vector<Expression>& result);
    bool skip_attributes();

    Cursor& cursor_;
    Frames& frames_;
    std::deque<Specifier>& specifiers_;
    std::vector<Case<const Name*>> structs_named_like_qualifiers_;
};

}  // namespace shv::tool
