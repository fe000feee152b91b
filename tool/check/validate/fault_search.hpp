// Validates one subject, and finds exactly the variants that fail.
//
// The search compiles witnesses that together meet all open obligations. One that passes closes the obligations that
// it meets, and once none is open, all remaining variants pass.
//
// A witness that fails is traced to its cause. The analysis guarantees that some obligation of the witness fails in all
// its variants, and it cannot be a closed one. So take the open obligations of the witness that lie at the error's
// token: the variants that have all of them, the cell, must all fail. For `#if A && !B` around a misspelt name, that
// is `A && !B`. An obligation that is not the cause may make the cell too small, so each is also tried apart from the
// others. The cell is confirmed with a few distant variants, reported, and taken out of the remaining variants.
//
// The search ends because every round makes progress. A passing witness closes at least one obligation, and a failing
// one takes out a cell that holds at least itself. Inside `trace`, each step marks a condition as tried or closes an
// obligation. The budget bounds the compiles in any case.
//
// A failure that no obligation explains means that the analysis is wrong, and then every distinct text is compiled.
#pragma once

#include <functional>
#include <span>

#include "base/support/workers.hpp"
#include "check/validate/subject.hpp"

namespace shv::tool {

/// What the searches of one program share.
struct Validation {
    Workers& workers;
    std::size_t budget;
    /// Told how many witnesses are about to be compiled, and again as each is done.
    std::function<void(std::size_t planned, std::size_t done)> progress;
    std::vector<Fault>& faults;

    std::size_t witnesses = 0;
    std::size_t compiles = 0;
    /// False once a search for failing variants was cut short.
    bool complete = true;
};

class FaultSearch {
public:
    /// `variants` includes the project's rules.
    FaultSearch(Validation& validation, Subject& subject, std::vector<Obligation> obligations, Cond variants);

    /// Compiles the first witnesses of all the searches in one go, which keeps all cores busy. `meanwhile` runs
    /// beside them; of the two, only it may make new conditions.
    static void start_all(std::span<FaultSearch* const> searches, const std::function<void()>& meanwhile);

    /// Goes on until every variant has passed or been reported. Throws Fatal if that takes more than the budget.
    void finish();

    /// Compiles every distinct text in `variants`, which then leave the search.
    void enumerate(Cond variants, const Diagnostic& if_too_many);

    void exclude(Cond variants) { remaining_ -= variants; }

private:
    struct Attempt {
        FaultSearch* search;
        Witness witness;
        Verdict verdict;
    };

    void plan();
    static void compile_all(Validation& validation, std::span<Attempt* const> attempts,
                            const std::function<void()>& meanwhile = {});
    void compile_planned();
    std::optional<Failure> compile_variant(const Variant& variant);
    void pass(const Witness& witness);
    void trace(Variant variant, Failure failure);
    [[nodiscard]] std::vector<const Obligation*> possible_causes(const Variant& variant, const Failure& failure) const;
    [[nodiscard]] bool confirm(Cond cell, const Variant& variant);
    void add_fault(Cond cell, const Failure& failure, const Obligation* cause);
    void give_up(const Diagnostic& reason);

    Validation& validation_;
    Subject& subject_;
    Cover cover_;
    Cond remaining_;
    Cond misparsed_;
    const Obligation* misparsed_at_ = nullptr;
    std::vector<Attempt> attempts_;
    std::size_t reports_ = 0;
};

}  // namespace shv::tool
