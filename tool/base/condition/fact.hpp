#pragma once

#include <algorithm>
#include <map>
#include <type_traits>
#include <utility>

#include "base/condition/cond.hpp"
#include "base/support/small_vector.hpp"

namespace shv::tool {

template <class T>
struct Case {
    Cond when;
    T value{};
};

/// A value that depends on the variant: cases whose conditions are possible and do not overlap, with equal values
/// merged. A fact may leave variants out. Its size follows the distinct values, not the ways to arrive at them.
template <class T>
class Fact {
public:
    Fact() = default;
    Fact(Cond when, const T& value) { add(when, value); }

    /// Adds a case that overlaps no other.
    void add(Cond when, const T& value) {
        if (!when.possible()) return;
        if (cases_.size() < scan_limit) {
            for (Case<T>& known : cases_) {
                if (known.value == value) {
                    known.when |= when;
                    return;
                }
            }
        } else if (cases_.size() >= 4 * when.diagrams().case_limit()) {
            merge();
        }
        cases_.push_back({when, value});
    }

    /// Gives it `value` in `when`, whatever it had there.
    void set(Cond when, const T& value) {
        *this = within(!when);
        add(when, value);
        merge();
    }

    /// In `where`, replaces each value by `change(value)`.
    template <class Change>
    void update(Cond where, const Change& change) {
        if (cases_.size() == 1 && (where == cases_[0].when || where == Cond::always())) {
            cases_[0].value = change(cases_[0].value);
            return;
        }
        Fact next;
        for (const auto& [when, value] : cases_) {
            next.add(when - where, value);
            if (const Cond inside = when & where; inside.possible()) next.add(inside, change(value));
        }
        next.merge();
        *this = std::move(next);
    }

    /// Where `other` has a value, replaces each value by `change(value, other's value)`.
    template <class U, class Change>
    void fold(const Fact<U>& other, const Change& change) {
        if (other.size() == 1) {
            update(other.front().when, [&](const T& value) { return change(value, other.front().value); });
            return;
        }
        Fact next;
        for (const auto& [when, value] : cases_) {
            Cond left = when;
            for (const auto& [other_when, other_value] : other) {
                const Cond both = left & other_when;
                if (!both.possible()) continue;
                next.add(both, change(value, other_value));
                left -= other_when;
            }
            next.add(left, value);
        }
        next.merge();
        *this = std::move(next);
    }

    template <class Convert>
    [[nodiscard]] auto map(const Convert& convert) const {
        Fact<std::decay_t<std::invoke_result_t<Convert, const T&>>> result;
        for (const auto& [when, value] : cases_) result.add(when, convert(value));
        result.merge();
        return result;
    }

    [[nodiscard]] Fact within(Cond where) const {
        Fact result;
        for (const auto& [when, value] : cases_) {
            if (const Cond inside = when & where; inside.possible()) result.cases_.push_back({inside, value});
        }
        return result;
    }

    /// The variants whose value satisfies `test`.
    template <class Test>
    [[nodiscard]] Cond where(const Test& test) const {
        Cond result;
        for (const auto& [when, value] : cases_) {
            if (test(value)) result |= when;
        }
        return result;
    }

    /// The variants that have a value.
    [[nodiscard]] Cond domain() const {
        return where([](const T&) { return true; });
    }

    /// The value in one variant, or T's default where it has none.
    [[nodiscard]] T at(const Variant& variant) const {
        const auto found = std::find_if(begin(), end(), [&](const Case<T>& c) { return c.when.holds(variant); });
        return found == end() ? T{} : found->value;
    }

    /// Merges what `add` left apart to stay linear, and enforces the limit on cases.
    void merge() {
        if (cases_.size() <= scan_limit) return check_size();
        std::map<T, std::size_t> positions;
        for (std::size_t i = 0; i < cases_.size(); ++i) {
            const auto [known, is_new] = positions.try_emplace(cases_[i].value, positions.size());
            if (is_new) {
                cases_[known->second] = cases_[i];
            } else {
                cases_[known->second].when |= cases_[i].when;
            }
        }
        cases_.truncate(positions.size());
        check_size();
    }

    [[nodiscard]] std::size_t size() const { return cases_.size(); }
    [[nodiscard]] bool empty() const { return cases_.empty(); }
    [[nodiscard]] const Case<T>& front() const { return cases_[0]; }
    [[nodiscard]] const Case<T>* begin() const { return cases_.begin(); }
    [[nodiscard]] const Case<T>* end() const { return cases_.end(); }

private:
    static constexpr std::size_t scan_limit = 64;

    void check_size() const {
        if (cases_.size() <= scan_limit) return;
        if (const std::size_t limit = front().when.diagrams().case_limit(); cases_.size() > limit) {
            throw LimitExceeded("this has too many forms to check", limit,
                                "spread its conditional parts over several statements, or raise --max-compiles");
        }
    }

    SmallVector<Case<T>, 2> cases_;
};

/// True in `yes` and false in the rest of `domain`.
inline Fact<bool> truth(Cond domain, Cond yes) {
    Fact<bool> fact(domain & yes, true);
    fact.add(domain - yes, false);
    return fact;
}

}  // namespace shv::tool
