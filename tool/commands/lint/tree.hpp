// Expressions as trees, for matching. A tree is one reading of the tokens, that of a single variant.
#pragma once

#include <deque>

#include "front/analysis/module.hpp"

namespace shv::tool::lint {

struct Node {
    enum class Kind : std::uint8_t { name, number, call, member, index, prefix, postfix, binary, choice };

    Kind kind;
    std::string_view text;  ///< the name, number, function, member or operator
    std::vector<const Node*> parts;
    /// Its tokens, without the parentheses around it; and its first with them.
    std::uint32_t first = 0;
    std::uint32_t last = 0;
    std::uint32_t outer_first = 0;

    const Node& operator[](std::size_t index) const { return *parts[index]; }
    [[nodiscard]] bool is(std::string_view binary) const { return kind == Kind::binary && text == binary; }
    [[nodiscard]] bool calls(std::string_view function, std::size_t arguments) const {
        return kind == Kind::call && text == function && parts.size() == arguments;
    }
    [[nodiscard]] bool assigns() const;
    /// Of a literal, with its sign.
    [[nodiscard]] std::optional<double> value() const;
    /// How tightly it binds; see `binding`.
    [[nodiscard]] int strength() const;
};

namespace binding {
constexpr int assignment = 2, choice = 3, comparison = 11, sum = 13, product = 14, prefix = 15, postfix = 16;
}

bool same(const Node& a, const Node& b);

class TreeReader {
public:
    TreeReader(const StageText& text, const Variant& variant, std::uint32_t at, std::deque<Node>& nodes)
        : text_(text), variant_(variant), at_(at), nodes_(nodes) {}

    /// Null if no expression starts here.
    const Node* expression(int weakest = binding::assignment);
    bool accept(std::string_view spelling);
    [[nodiscard]] bool sees(std::string_view spelling) { return peek().is(spelling); }
    /// The token that was read last.
    [[nodiscard]] std::uint32_t last() const { return last_; }

private:
    const Token& peek();
    const Token& take();
    Node* make(Node::Kind kind, std::string_view text, std::uint32_t first, std::vector<const Node*> parts);
    Node* read(int weakest);
    Node* operand();
    Node* call(std::string_view function, std::uint32_t first, std::vector<const Node*> arguments);

    const StageText& text_;
    const Variant& variant_;
    std::uint32_t at_;
    std::uint32_t last_ = 0;
    std::deque<Node>& nodes_;
};

}  // namespace shv::tool::lint
