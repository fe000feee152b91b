#include "base/condition/arithmetic.hpp"

#include <array>
#include <charconv>
#include <limits>
#include <utility>

namespace shv::tool {
namespace {

using Int = std::int64_t;
using Bits = std::uint64_t;

struct Binary {
    std::string_view symbol;
    int precedence;
    bool sign_matters;
    Number (*apply)(Int, Int);
};

constexpr bool divisible(Int a, Int b) { return b != 0 && (b != -1 || a != std::numeric_limits<Int>::min()); }
constexpr bool shiftable(Int count) { return count >= 0 && count < 64; }

constexpr std::array binaries{
    Binary{"||", 1, false, [](Int a, Int b) -> Number { return a != 0 || b != 0; }},
    Binary{"&&", 2, false, [](Int a, Int b) -> Number { return a != 0 && b != 0; }},
    Binary{"|", 3, false, [](Int a, Int b) -> Number { return a | b; }},
    Binary{"^", 4, false, [](Int a, Int b) -> Number { return a ^ b; }},
    Binary{"&", 5, false, [](Int a, Int b) -> Number { return a & b; }},
    Binary{"==", 6, false, [](Int a, Int b) -> Number { return a == b; }},
    Binary{"!=", 6, false, [](Int a, Int b) -> Number { return a != b; }},
    Binary{"<", 7, true, [](Int a, Int b) -> Number { return a < b; }},
    Binary{">", 7, true, [](Int a, Int b) -> Number { return a > b; }},
    Binary{"<=", 7, true, [](Int a, Int b) -> Number { return a <= b; }},
    Binary{">=", 7, true, [](Int a, Int b) -> Number { return a >= b; }},
    Binary{"<<", 8, true, [](Int a, Int b) { return shiftable(b) ? Number(Int(Bits(a) << b)) : Number(); }},
    Binary{">>", 8, true, [](Int a, Int b) { return shiftable(b) ? Number(a >> b) : Number(); }},
    Binary{"+", 9, false, [](Int a, Int b) -> Number { return Int(Bits(a) + Bits(b)); }},
    Binary{"-", 9, false, [](Int a, Int b) -> Number { return Int(Bits(a) - Bits(b)); }},
    Binary{"*", 10, false, [](Int a, Int b) -> Number { return Int(Bits(a) * Bits(b)); }},
    Binary{"/", 10, true, [](Int a, Int b) { return divisible(a, b) ? Number(a / b) : Number(); }},
    Binary{"%", 10, true, [](Int a, Int b) { return divisible(a, b) ? Number(a % b) : Number(); }},
};

/// Evaluates one reading of the terms. Alternative operands in a row make one operand with several values; only an
/// operator that is there in some variants and not in others forces another reading.
class Reading {
public:
    Reading(const std::vector<Term>& terms, Cond when, Arithmetic arithmetic, std::vector<Cond>& other_readings)
        : terms_(terms), when_(when), arithmetic_(arithmetic), other_readings_(other_readings) {}

    void evaluate_into(Evaluation& result) {
        const Fact<Number> value = conditional();
        if (peek() != nullptr || malformed_) {
            result.malformed |= when_;
            return;
        }
        for (const auto& [when, number] : value) result.value.add(when & when_, number);
    }

private:
    void narrow(Cond to) {
        if ((when_ - to).possible()) other_readings_.push_back(when_ - to);
        when_ &= to;
    }

    const Term* peek() {
        while (next_ < terms_.size() && !terms_[next_].when.meets(when_)) ++next_;
        if (next_ == terms_.size() || malformed_) return nullptr;
        if (!terms_[next_].symbol.empty()) narrow(terms_[next_].when);
        return &terms_[next_];
    }

    bool accept(std::string_view symbol) {
        const Term* term = peek();
        if (term == nullptr || term->symbol != symbol) return false;
        ++next_;
        return true;
    }

    Fact<Number> operand() {
        Fact<Number> value;
        Cond seen;
        for (; next_ < terms_.size() && !seen.covers(when_); ++next_) {
            const Term& term = terms_[next_];
            if (!term.when.meets(when_)) continue;
            if (!term.symbol.empty() || term.when.meets(seen & when_)) break;
            value.add(term.when & when_, fit(term.value));
            seen |= term.when;
        }
        narrow(seen);
        return value;
    }

    Fact<Number> unary() {
        const Nesting nesting(depth_, "the operators of this expression");
        const Term* term = peek();
        if (term != nullptr && term->symbol.empty()) return operand();
        if (accept("(")) {
            Fact<Number> value = conditional();
            if (!accept(")")) malformed_ = true;
            return value;
        }
        if (accept("+")) return unary();
        if (accept("-")) return unary().map([&](Number n) { return n ? fit(Int(0 - Bits(*n))) : n; });
        if (accept("!")) return unary().map([](Number n) { return n ? Number(*n == 0) : n; });
        if (accept("~")) return unary().map([](Number n) { return n ? Number(~*n) : n; });
        malformed_ = true;
        return {};
    }

    Fact<Number> binary(int lowest_precedence) {
        Fact<Number> left = unary();
        while (const Term* term = peek()) {
            const auto* op = std::ranges::find(binaries, term->symbol, &Binary::symbol);
            if (op == binaries.end() || op->precedence < lowest_precedence) break;
            ++next_;
            left.fold(binary(op->precedence + 1), [&](Number a, Number b) { return apply(*op, a, b); });
        }
        return left;
    }

    Fact<Number> conditional() {
        Fact<Number> test = binary(1);
        if (!accept("?")) return test;
        const Nesting nesting(depth_, "the operators of this expression");
        const Fact<Number> yes = conditional();
        if (!accept(":")) malformed_ = true;
        const Fact<Number> no = conditional();
        Fact<Number> value;
        for (const auto& [when, chosen] : test) {
            if (!chosen) {
                value.add(when, chosen);
                continue;
            }
            for (const auto& branch : *chosen != 0 ? yes : no) value.add(when & branch.when, branch.value);
        }
        return value;
    }

    [[nodiscard]] Number apply(const Binary& op, Number a, Number b) const {
        if (arithmetic_ == Arithmetic::preprocessor && a) {
            if (op.symbol == "&&" && *a == 0) return 0;
            if (op.symbol == "||" && *a != 0) return 1;
        }
        if (!a || !b) return {};
        if (arithmetic_ == Arithmetic::glsl && op.sign_matters) {
            if (*a < 0 || *b < 0 || (*b > 31 && (op.symbol == "<<" || op.symbol == ">>"))) return {};
        }
        return fit(op.apply(*a, *b));
    }

    [[nodiscard]] Number fit(Number n) const {
        return arithmetic_ == Arithmetic::preprocessor || (n && std::in_range<std::int32_t>(*n)) ? n : Number();
    }

    const std::vector<Term>& terms_;
    Cond when_;
    Arithmetic arithmetic_;
    std::vector<Cond>& other_readings_;
    std::size_t next_ = 0;
    std::size_t depth_ = 0;
    bool malformed_ = false;
};

}  // namespace

Evaluation evaluate(const std::vector<Term>& terms, Cond when, Arithmetic arithmetic) {
    Evaluation result;
    std::vector<Cond> readings;
    Reading(terms, when, arithmetic, readings).evaluate_into(result);
    for (std::size_t done = 0; done < readings.size(); ++done) {
        if (const std::size_t limit = readings[done].diagrams().case_limit(); done > limit) {
            throw LimitExceeded("this expression has too many forms", limit, "simplify it, or raise --max-compiles");
        }
        Reading(terms, readings[done], arithmetic, readings).evaluate_into(result);
    }
    result.value.merge();
    return result;
}

Number integer_literal(std::string_view text) {
    const std::size_t digits = text.find_last_not_of("uUlL") + 1;
    if (text.size() - digits > 3) return {};
    text = text.substr(0, digits);
    int base = text.starts_with('0') ? 8 : 10;
    if (text.starts_with("0x") || text.starts_with("0X")) {
        base = 16;
        text.remove_prefix(2);
    }
    Bits value = 0;
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value, base);
    if (error != std::errc() || end != text.data() + text.size()) return {};
    return static_cast<Int>(value);
}

}  // namespace shv::tool
