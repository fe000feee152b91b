// Conditions: boolean functions of the effect bits and driver macros, as reduced ordered decision diagrams with
// complemented edges. Equal functions are the same Cond, so comparing them is free.
#pragma once

#include <bitset>
#include <cstdint>
#include <deque>
#include <vector>

#include "base/support/limits.hpp"

namespace shv::tool {

/// Variables below `mask_bits` are the bits of the mask; the others stand for driver macros.
constexpr unsigned mask_bits = 64;
constexpr unsigned variable_count = mask_bits + limits::driver_macros;

/// One variant on one kind of driver.
using Variant = std::bitset<variable_count>;

class Diagrams;
struct DiagramNode;

class Cond {
public:
    constexpr Cond() = default;
    static constexpr Cond never() { return {}; }
    static constexpr Cond always() { return Cond(1); }

    constexpr Cond operator!() const { return Cond(edge_ ^ 1); }
    friend Cond operator&(Cond a, Cond b) {
        if (a == b || b == always() || a == never()) return a;
        if (a == always() || b == never()) return b;
        return conjoin(a, b);
    }
    friend Cond operator|(Cond a, Cond b) { return !((!a) & (!b)); }
    friend Cond operator-(Cond a, Cond b) { return a & !b; }
    Cond& operator&=(Cond other) { return *this = *this & other; }
    Cond& operator|=(Cond other) { return *this = *this | other; }
    Cond& operator-=(Cond other) { return *this = *this - other; }
    constexpr bool operator==(const Cond&) const = default;
    /// An arbitrary order that is the same in every run.
    bool operator<(Cond other) const { return id() < other.id(); }

    /// Whether it holds in some variant that the project's rules allow.
    [[nodiscard]] bool possible() const;
    [[nodiscard]] bool meets(Cond other) const { return (*this & other).possible(); }
    [[nodiscard]] bool covers(Cond other) const { return !(other - *this).possible(); }
    [[nodiscard]] bool holds(const Variant& variant) const;

    [[nodiscard]] bool is_constant() const { return edge_ < 2; }
    [[nodiscard]] unsigned variable() const;
    [[nodiscard]] Cond low() const;
    [[nodiscard]] Cond high() const;
    [[nodiscard]] Diagrams& diagrams() const;
    /// Small, dense and the same in every run, unlike the node's address.
    [[nodiscard]] std::uint32_t id() const;

private:
    friend class Diagrams;
    constexpr explicit Cond(std::uintptr_t edge) : edge_(edge) {}
    static Cond conjoin(Cond a, Cond b);
    // NOLINTNEXTLINE(performance-no-int-to-ptr): the low bit of an edge is its complement flag
    [[nodiscard]] DiagramNode* node() const { return reinterpret_cast<DiagramNode*>(edge_ & ~std::uintptr_t{1}); }

    std::uintptr_t edge_ = 0;
};

struct DiagramNode {
    enum class Known : std::uint8_t { not_yet, possible, impossible };
    Cond low;  // never complemented
    Cond high;
    Diagrams* owner;
    std::uint32_t id;
    std::uint8_t variable;
    std::uint8_t level;
    Known known[2];  // NOLINT(*-avoid-c-arrays): for the plain and the complemented edge
};

/// Owns the nodes of one program's conditions. Only `holds` may be called from several threads at once.
///
/// A variable enters the order above all earlier ones. Those used together therefore stay neighbours, and a fold in
/// text order adds one node for each value instead of rebuilding what came before.
class Diagrams {
public:
    explicit Diagrams(std::size_t case_limit = limits::default_compiles);
    Diagrams(const Diagrams&) = delete;
    Diagrams& operator=(const Diagrams&) = delete;

    Cond variable(unsigned index);

    /// The rules are kept out of all other conditions, which stay small, and are consulted only by `possible`.
    void set_legal(Cond legal);
    [[nodiscard]] Cond legal() const { return legal_; }

    [[nodiscard]] std::size_t size() const { return nodes_.size(); }

    /// The most cases that one fact may have.
    [[nodiscard]] std::size_t case_limit() const { return case_limit_; }

    /// Whether some assignment, legal or not, satisfies both. Builds no nodes.
    bool intersect(Cond a, Cond b);

    /// The level of a condition's top variable; constants are at 0.
    static unsigned level(Cond cond) { return cond.is_constant() ? 0 : cond.node()->level; }

private:
    friend class Cond;
    struct Cached {
        Cond a;
        Cond b;
        Cond result;
    };

    Cond make(unsigned variable, Cond low, Cond high);
    Cond conjoin(Cond a, Cond b);
    void grow();
    static Cached& slot(std::vector<Cached>& cache, Cond a, Cond b);

    std::deque<DiagramNode> nodes_;
    std::vector<DiagramNode*> unique_;
    std::vector<Cached> conjunctions_;
    std::vector<Cached> intersections_;
    std::vector<std::uint8_t> levels_;
    unsigned level_count_ = 0;
    Cond legal_ = Cond::always();
    std::size_t case_limit_;
};

inline unsigned Cond::variable() const { return node()->variable; }
inline Cond Cond::low() const { return Cond(node()->low.edge_ ^ (edge_ & 1)); }
inline Cond Cond::high() const { return Cond(node()->high.edge_ ^ (edge_ & 1)); }
inline Diagrams& Cond::diagrams() const { return *node()->owner; }
inline std::uint32_t Cond::id() const { return (is_constant() ? 0 : node()->id * 2) + (edge_ & 1); }

inline bool Cond::possible() const {
    if (is_constant()) return *this == always();
    using Known = DiagramNode::Known;
    Known& known = node()->known[edge_ & 1];
    if (known == Known::not_yet)
        known = diagrams().intersect(*this, diagrams().legal()) ? Known::possible : Known::impossible;
    return known == Known::possible;
}

/// Whether some assignment, legal or not, satisfies both.
inline bool intersect(Cond a, Cond b) {
    return a.is_constant() || b.is_constant() ? (a & b) != Cond::never() : a.diagrams().intersect(a, b);
}

inline bool Cond::holds(const Variant& variant) const {
    Cond at = *this;
    while (!at.is_constant()) at = variant[at.variable()] ? at.high() : at.low();
    return at == always();
}

}  // namespace shv::tool
