#include "commands/lint/tree.hpp"

#include <charconv>

namespace shv::tool::lint {
namespace {

using Kind = Node::Kind;

/// 0 for what is no binary operator.
int strength_of(std::string_view symbol) {
    static const auto table = [] {
        std::map<std::string_view, int> all;
        int strength = 0;
        for (const std::string_view level :
             split(",;= += -= *= /= %= <<= >>= &= ^= |=;?;||;^^;&&;|;^;&;== !=;< > <= >=;<< >>;+ -;* / %", ';')) {
            ++strength;
            for (const std::string_view each : split(level, ' ')) all[each] = strength;
        }
        return all;
    }();
    const auto found = table.find(symbol);
    return found == table.end() ? 0 : found->second;
}

}  // namespace

bool Node::assigns() const {
    return kind == Kind::binary ? strength() == binding::assignment : text == "++" || text == "--";
}

std::optional<double> Node::value() const {
    if (kind == Kind::prefix && text == "-" && parts[0]->value()) return -*parts[0]->value();
    const bool is_decimal = !text.starts_with('0') || text.size() == 1 || contains(text, ".");
    double number = 0;
    if (kind != Kind::number || !is_decimal ||
        std::from_chars(text.data(), text.data() + text.size(), number).ec != std::errc())
        return {};
    return number;
}

int Node::strength() const {
    return kind == Kind::binary || kind == Kind::choice ? strength_of(text)
           : kind == Kind::prefix                       ? binding::prefix
                                                        : binding::postfix;
}

bool same(const Node& a, const Node& b) {
    return a.kind == b.kind && a.text == b.text &&
           std::ranges::equal(a.parts, b.parts, [](const Node* x, const Node* y) { return same(*x, *y); });
}

const Token& TreeReader::peek() {
    while (at_ < text_.tokens.size() && !text_.tokens[at_].when.holds(variant_)) ++at_;
    return text_.token_at(at_);
}

const Token& TreeReader::take() {
    const Token& token = peek();
    last_ = at_++;
    return token;
}

bool TreeReader::accept(std::string_view spelling) {
    if (!sees(spelling)) return false;
    take();
    return true;
}

Node* TreeReader::make(Kind kind, std::string_view text, std::uint32_t first, std::vector<const Node*> parts) {
    if (std::ranges::count(parts, nullptr) != 0) return nullptr;
    return &nodes_.emplace_back(Node{kind, text, std::move(parts), first, last_, first});
}

const Node* TreeReader::expression(int weakest) { return read(weakest); }

Node* TreeReader::read(int weakest) {
    Node* left = operand();
    while (left != nullptr && strength_of(peek().name->text) >= weakest) {
        const std::string_view symbol = take().name->text;
        const int strength = strength_of(symbol);
        if (symbol == "?") {
            const Node* yes = read(1);
            const Node* no = accept(":") ? read(binding::assignment) : nullptr;
            left = make(Kind::choice, symbol, left->outer_first, {left, yes, no});
        } else {
            const Node* right = read(strength == binding::assignment ? strength : strength + 1);
            left = make(Kind::binary, symbol, left->outer_first, {left, right});
        }
    }
    return left;
}

Node* TreeReader::call(std::string_view function, std::uint32_t first, std::vector<const Node*> arguments) {
    if (!sees(")")) {
        do arguments.push_back(read(binding::assignment));
        while (accept(","));
    }
    return accept(")") ? make(Kind::call, function, first, std::move(arguments)) : nullptr;
}

Node* TreeReader::operand() {
    const Token& token = take();
    const std::uint32_t first = last_;
    const std::string_view text = token.name->text;
    Node* node = nullptr;
    if (token.is("(")) {
        node = read(1);
        if (node == nullptr || !accept(")")) return nullptr;
        node->outer_first = first;
    } else if (token.kind() == TokenKind::number) {
        node = make(Kind::number, text, first, {});
    } else if (token.name->is_identifier()) {
        node = accept("(") ? call(text, first, {}) : make(Kind::name, text, first, {});
    } else if (std::ranges::count(std::array{"-", "+", "!", "~", "++", "--"}, text) != 0) {
        const Node* inner = operand();
        return make(Kind::prefix, text, first, {inner});
    }
    while (node != nullptr) {
        if (accept(".")) {
            const std::string_view member = take().name->text;
            node = accept("(") ? call(".length", first, {node}) : make(Kind::member, member, first, {node});
        } else if (accept("[")) {
            const Node* index = read(1);
            node = accept("]") ? make(Kind::index, "[", first, {node, index}) : nullptr;
        } else if (sees("++") || sees("--")) {
            const std::string_view symbol = take().name->text;
            node = make(Kind::postfix, symbol, first, {node});
        } else {
            break;
        }
    }
    return node;
}

}  // namespace shv::tool::lint
