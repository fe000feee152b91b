// Chooses few variants that together meet a set of obligations. It knows nothing of GLSL.
#pragma once

#include <vector>

#include "analysis/obligations.hpp"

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
    /// variants to `misjudged` and returns it.
    const Obligation* discharge(const Witness& witness, Cond& misjudged);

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
