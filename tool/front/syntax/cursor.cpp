#include "front/syntax/cursor.hpp"

#include <memory>

namespace shv::tool {
namespace {

char one_character(const Token& token) {
    return token.kind() == TokenKind::punctuator && token.name->text.size() == 1 ? token.name->text[0] : '\0';
}

char closer_of(char c) { return c == '(' ? ')' : c == '[' ? ']' : c == '{' ? '}' : '\0'; }

}  // namespace

void Cursor::start(std::uint32_t position, Cond when) {
    position_ = position;
    when_ = when;
}

void Cursor::narrow(Cond to) {
    if (const Cond rest = when_ - to; rest.possible()) {
        put_aside_.push_back(rest);
        when_ &= to;
    }
}

std::uint32_t Cursor::next_visible(std::uint32_t position, Cond when) const {
    Cond absent = Cond::never();
    for (; position < tokens_.size(); ++position) {
        const Token& token = tokens_[position];
        if (token.when == absent || token.kind() == TokenKind::directive) continue;
        if (token.when.meets(when)) break;
        absent = token.when;
    }
    return position;
}

bool Cursor::expression(Expression& result, std::string_view stops, bool is_initializer) {
    scratch_.clear();
    std::vector<std::size_t> open;
    std::size_t operators = 0;
    int questions = 0;
    for (;; ++position_) {
        position_ = next_visible(position_, when_);
        if (position_ == tokens_.size()) break;
        const Token& token = tokens_[position_];
        const char c = one_character(token);

        // What is inside a bracket must be there only when the bracket is, and its end whenever it is.
        const Cond group = open.empty() ? Cond::always() : scratch_[open.back()].token->when;
        if (token.when != group && !group.covers(token.when & when_)) {
            narrow(group);
            --position_;
            continue;
        }
        const bool ends_group = c == ')' || c == ']' || c == '}' || c == ';' || (c == '{' && !is_initializer);
        const bool is_stop = c != '\0' && open.empty() && stops.find(c) != std::string_view::npos;
        const bool pairs_with_colon = open.empty() && stops == ":" && (c == '?' || c == ':');
        if ((ends_group || is_stop || pairs_with_colon) && !token.when.covers(group & when_)) narrow(token.when);

        if (pairs_with_colon) questions += c == '?' ? 1 : -1;
        if (open.empty() && (ends_group || (is_stop && (!pairs_with_colon || questions < 0)))) break;
        if (ends_group) {
            if (c != closer_of(one_character(*scratch_[open.back()].token))) {
                narrow(token.when);
                return false;
            }
            scratch_[open.back()].size = static_cast<std::uint32_t>(scratch_.size() - open.back() - 1);
            scratch_[open.back()].close = position_;
            open.pop_back();
            continue;
        }
        if (closer_of(c) != '\0') open.push_back(scratch_.size());
        if (open.size() > limits::nesting) throw LimitExceeded("brackets nest too deeply", limits::nesting);
        // glslang recurses once for each operator of a chain. A comma inside brackets starts a new chain.
        operators = c == ',' && !open.empty() ? 0 : operators + (token.kind() == TokenKind::punctuator ? 1 : 0);
        if (operators > limits::operators_in_expression) {
            throw LimitExceeded("this expression has too many operators", limits::operators_in_expression);
        }
        scratch_.push_back({&token, 0});
    }
    result = keep(scratch_);
    return open.empty();
}

Expression Cursor::keep(const std::vector<Item>& items) {
    if (items.empty()) return {};
    auto* kept = static_cast<Item*>(items_.allocate(items.size() * sizeof(Item), alignof(Item)));
    std::uninitialized_copy(items.begin(), items.end(), kept);
    return {kept, items.size()};
}

}  // namespace shv::tool
