#pragma once

#include <string_view>
#include <vector>

#include "front/syntax/units.hpp"

namespace shv::tool {

/// Reads conditional tokens as if they were plain ones. When an answer differs between variants, the cursor narrows
/// itself to those that give one answer and puts the rest aside, to be read again from the start of the unit.
class Cursor {
public:
    Cursor(const std::vector<Token>& tokens, std::pmr::memory_resource& items) : tokens_(tokens), items_(items) {}

    void start(std::uint32_t position, Cond when);
    void rewind(std::uint32_t position) { position_ = position; }

    [[nodiscard]] Cond when() const { return when_; }
    [[nodiscard]] std::uint32_t position() const { return position_; }
    std::vector<Cond>& put_aside() { return put_aside_; }

    /// Takes the next token if `test` accepts its name.
    template <class Test>
    const Name* accept_if(const Test& test) {
        Cond unanswered = when_;
        for (std::uint32_t at = next_visible(position_, unanswered); at < tokens_.size();) {
            const Token& token = tokens_[at];
            if (test(*token.name)) {
                narrow(token.when & unanswered);
                position_ = at + 1;
                return token.name;
            }
            unanswered -= token.when;
            if (!unanswered.possible()) break;
            at = next_visible(at + 1, unanswered);
        }
        return nullptr;
    }

    /// Whether `test` accepts the next token, without telling apart the tokens that it accepts.
    template <class Test>
    bool sees_if(const Test& test) {
        Cond unanswered = when_;
        Cond yes;
        for (std::uint32_t at = position_; unanswered.possible(); ++at) {
            at = next_visible(at, unanswered);
            if (at >= tokens_.size()) break;
            if (test(*tokens_[at].name)) yes |= tokens_[at].when & unanswered;
            unanswered -= tokens_[at].when;
        }
        if (yes.possible()) narrow(yes);
        return yes.possible();
    }

    bool accept(std::string_view text) {
        return accept_if([&](const Name& name) { return name.is(text); }) != nullptr;
    }
    bool sees(std::string_view text) {
        return sees_if([&](const Name& name) { return name.is(text); });
    }
    const Name* identifier() { return accept_if(std::mem_fn(&Name::is_identifier)); }
    bool sees_identifier() { return sees_if(std::mem_fn(&Name::is_identifier)); }
    const Name* any() {
        return accept_if([](const Name&) { return true; });
    }

    /// Reads up to `;`, an unmatched closing bracket or, outside brackets, one of the characters in `stops`. Braces
    /// count as brackets only in an initializer. False if the brackets do not match.
    bool expression(Expression& result, std::string_view stops = {}, bool is_initializer = false);

    /// The first token from `position` on that some variant of `when` has.
    [[nodiscard]] std::uint32_t next_visible(std::uint32_t position, Cond when) const;

    /// Goes on with these variants, of which there must be some, and puts the others aside.
    void narrow(Cond to);

private:
    Expression keep(const std::vector<Item>& items);

    const std::vector<Token>& tokens_;
    std::pmr::memory_resource& items_;
    std::vector<Item> scratch_;
    std::vector<Cond> put_aside_;
    std::uint32_t position_ = 0;
    Cond when_;
};

}  // namespace shv::tool
