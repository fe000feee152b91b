// Chooses few variants that together meet a set of obligations. It knows nothing of GLSL.
//
// This is a greedy set cover on conditions. It starts from all legal variants and goes through the obligations, the
// rarest first. Each one that still has a variant in common with the candidates narrows them. Any variant that is left
// is a witness for all of those, and the obligations that it does not meet go into the next round. For `A`, `!A`, `B`
// and `A && !B`, the first round narrows to `A && !B` and the second to `!A && B`.
#pragma once

#include <vector>

#include "front/analysis/obligations.hpp"

namespace shv::tool {

/// A variant to compile, and how much of it.
struct Witness {
    Variant variant;
    bool whole = true;
    /// Unless it is whole: the functions whose bodies are compiled, sorted.
    std::vector<std::uint32_t> functions;

    [[nodiscard]] bool meets(const Obligation& obligation) const;
};

class Cover {
public:
    explicit Cover(std::vector<Obligation> obligations);

    /// Witnesses inside `allowed` that meet every open obligation that can be met there. Stops once it has more than
    /// `most`, and then `unmet` is one that it could not serve.
    struct Choice {
        std::vector<Witness> witnesses;
        const Obligation* unmet = nullptr;
    };
    [[nodiscard]] Choice choose(Cond allowed, std::size_t most) const;

    /// Closes the obligations that a passing witness meets. If the parser did not understand one of them, adds its
    /// variants to `misparsed` and returns it.
    const Obligation* close_met(const Witness& witness, Cond& misparsed);

    /// The open obligations that hold in a variant.
    [[nodiscard]] std::vector<const Obligation*> open_in(const Variant& variant) const;

private:
    /// The obligations with one condition, which always go together.
    struct Group {
        Cond when;
        std::vector<const Obligation*> open;
    };

    std::vector<Obligation> obligations_;
    std::vector<Group> groups_;
};

}  // namespace shv::tool
