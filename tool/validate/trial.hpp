// Validates one subject and finds exactly the variants that fail.
//
// Only a passing witness closes obligations. A failure is traced to the open obligations that could have caused it;
// one of them fails throughout, so their intersection does. That cell is reported and taken out, and the rest is
// covered again. A failure that nothing explains means that the analysis is wrong, and then every distinct text is
// compiled.
#pragma once

#include <functional>
#include <span>

#include "support/workers.hpp"
#include "validate/subject.hpp"

namespace shv::tool {

/// What the trials of one program share.
struct Court {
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

class Trial {
public:
    /// `variants` includes the project's rules.
    Trial(Court& court, Subject& subject, std::vector<Obligation> obligations, Cond variants);

    /// Compiles the first witnesses of all the trials in one go, which keeps all cores busy. `meanwhile` runs
    /// beside them; of the two, only it may make new conditions.
    static void open(std::span<Trial* const> trials, const std::function<void()>& meanwhile);

    /// Goes on until every variant has passed or been reported. Throws Fatal if that takes more than the budget.
    void settle();

    /// Compiles every distinct text in `variants`, which are then settled.
    void enumerate(Cond variants, const Diagnostic& if_too_many);

    void exclude(Cond variants) { remaining_ -= variants; }

private:
    struct Hearing {
        Trial* trial;
        Witness witness;
        Verdict verdict;
    };

    void plan();
    static void hear(Court& court, std::span<Hearing* const> hearings, const std::function<void()>& meanwhile = {});
    void hear_planned();
    std::optional<Failure> hear_one(const Variant& variant);
    void pass(const Witness& witness);
    void trace(Variant variant, Failure failure);
    [[nodiscard]] std::vector<const Obligation*> suspects(const Variant& variant, const Failure& failure) const;
    [[nodiscard]] bool confirm(Cond cell, const Variant& variant);
    void condemn(Cond cell, const Failure& failure, const Obligation* cause);
    void give_up(const Diagnostic& reason);

    Court& court_;
    Subject& subject_;
    Cover cover_;
    Cond remaining_;
    Cond misjudged_;
    const Obligation* misjudged_at_ = nullptr;
    std::vector<Hearing> hearings_;
    std::size_t reports_ = 0;
};

}  // namespace shv::tool
