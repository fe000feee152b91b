#include "check/validate/fault_search.hpp"

#include <algorithm>
#include <unordered_set>

#include "base/condition/queries.hpp"

namespace shv::tool {
namespace {

constexpr std::size_t most_reports = 50;
constexpr std::string_view more_compiles = "raise it with --max-compiles";

Cond intersection(const std::vector<const Obligation*>& obligations) {
    Cond all = Cond::always();
    for (const Obligation* obligation : obligations) all &= obligation->when;
    return all;
}

/// The variants whose text is that of `variant`.
Cond same_text(const std::vector<Cond>& text_conditions, const Variant& variant) {
    Cond same = Cond::always();
    for (const Cond cond : text_conditions) same &= cond.holds(variant) ? cond : !cond;
    return same;
}

}  // namespace

FaultSearch::FaultSearch(Validation& validation, Subject& subject, std::vector<Obligation> obligations, Cond variants)
    : validation_(validation), subject_(subject), cover_(std::move(obligations)), remaining_(variants) {}

void FaultSearch::start_all(std::span<FaultSearch* const> searches, const std::function<void()>& meanwhile) {
    std::vector<Attempt*> attempts;
    for (FaultSearch* search : searches) {
        search->plan();
        for (Attempt& attempt : search->attempts_) attempts.push_back(&attempt);
    }
    // The long ones first, so that no core is left with one at the end.
    std::stable_partition(attempts.begin(), attempts.end(),
                          [](const Attempt* attempt) { return attempt->witness.whole; });
    compile_all(searches[0]->validation_, attempts, meanwhile);
}

void FaultSearch::plan() {
    attempts_.clear();
    Cover::Choice choice =
        cover_.choose(remaining_, validation_.budget - std::min(validation_.budget, validation_.witnesses));
    if (choice.unmet != nullptr) {
        const LimitExceeded limit("checking every form of this takes too many compiles", validation_.budget,
                                  more_compiles);
        return give_up(subject_.report({0, {}, {}, limit.what()}, choice.unmet));
    }
    validation_.witnesses += choice.witnesses.size();
    for (Witness& witness : choice.witnesses) attempts_.push_back({this, std::move(witness), {}});
}

void FaultSearch::compile_all(Validation& validation, std::span<Attempt* const> attempts,
                              const std::function<void()>& meanwhile) {
    if (validation.progress) validation.progress(attempts.size(), 0);
    const std::size_t first = meanwhile ? 1 : 0;
    validation.workers.for_each(first + attempts.size(), [&](std::size_t i) {
        if (i < first) return meanwhile();
        Attempt& attempt = *attempts[i - first];
        if (validation.progress) validation.progress(0, 0);  // a chance to cancel
        attempt.verdict = attempt.search->subject_.compile(attempt.witness);
        if (validation.progress) validation.progress(0, 1);
    });
    for (const Attempt* attempt : attempts) validation.compiles += attempt->verdict.compiles;
}

void FaultSearch::compile_planned() {
    std::vector<Attempt*> attempts;
    attempts.reserve(attempts_.size());
    for (Attempt& attempt : attempts_) attempts.push_back(&attempt);
    compile_all(validation_, attempts);
}

std::optional<Failure> FaultSearch::compile_variant(const Variant& variant) {
    const Witness witness{variant, true, {}};
    Verdict verdict = subject_.compile(witness);
    ++validation_.witnesses;
    validation_.compiles += verdict.compiles;
    if (!verdict.failure) pass(witness);
    return std::move(verdict.failure);
}

void FaultSearch::pass(const Witness& witness) {
    if (const Obligation* unknown = cover_.close_met(witness, misparsed_)) misparsed_at_ = unknown;
}

void FaultSearch::finish() {
    for (bool is_compiled = !attempts_.empty();; is_compiled = false) {
        if (!is_compiled) {
            plan();
            if (attempts_.empty()) return;
            compile_planned();
        }
        const std::vector<Attempt> attempts = std::move(attempts_);
        for (const Attempt& attempt : attempts) {
            if (!attempt.verdict.failure) pass(attempt.witness);
        }
        for (const Attempt& attempt : attempts) {
            if (!attempt.verdict.failure || misparsed_.meets(remaining_)) continue;
            if (remaining_.holds(attempt.witness.variant)) trace(attempt.witness.variant, *attempt.verdict.failure);
        }
        if (misparsed_.meets(remaining_)) {
            const LimitExceeded limit(
                "the analysis does not understand this construct, and compiling every distinct text "
                "instead takes too many compiles",
                validation_.budget, more_compiles);
            enumerate(misparsed_, subject_.report({0, {}, {}, limit.what()}, misparsed_at_));
        }
    }
}

std::vector<const Obligation*> FaultSearch::possible_causes(const Variant& variant, const Failure& failure) const {
    std::vector<const Obligation*> open = cover_.open_in(variant);
    const auto is_unrelated = [&](const Obligation* obligation) { return !subject_.may_explain(*obligation, failure); };
    if (!std::ranges::all_of(open, is_unrelated)) std::erase_if(open, is_unrelated);
    return open;
}

/// Tries the cell's variant that is furthest from `variant`, and two halfway there. One that passes closes the cell's
/// obligations.
bool FaultSearch::confirm(Cond cell, const Variant& variant) {
    const Variant every_other(0x5555555555555555ULL);
    std::vector<Variant> tried{variant};
    for (const Variant& flipped : {~Variant(), every_other, ~every_other}) {
        const Variant other = pick(cell & remaining_, variant ^ flipped);
        if (std::ranges::find(tried, other) != tried.end()) continue;
        if (!compile_variant(other)) return false;
        tried.push_back(other);
    }
    return true;
}

void FaultSearch::trace(Variant variant, Failure failure) {
    if (const auto evident = subject_.evident_reach(failure);
        evident && evident->holds(variant) && confirm(*evident, variant)) {
        return add_fault(*evident, failure, nullptr);
    }
    std::unordered_set<std::uint32_t> tried;
    while (validation_.witnesses < validation_.budget) {
        const std::vector<const Obligation*> open = possible_causes(variant, failure);
        if (open.empty()) {
            add_fault(same_text(subject_.text_conditions(), variant), failure, nullptr);
            return enumerate(Cond::always(), subject_.report(failure, nullptr));
        }
        const Cond cell = intersection(open);
        // An obligation that is not the cause makes the cell needlessly small. Try each apart from the others: it
        // passes and is closed, or it fails and gives a wider cell.
        const auto wider = std::ranges::find_if(open, [&](const Obligation* cause) {
            return !tried.contains(cause->when.id()) && !cell.covers(cause->when & remaining_);
        });
        if (wider == open.end()) {
            if (confirm(cell, variant)) return add_fault(cell, failure, open.front());
            continue;
        }
        tried.insert((*wider)->when.id());
        Cond apart = (*wider)->when & remaining_;
        for (const Obligation* other : open) {
            if (apart - other->when != Cond::never()) apart -= other->when;
        }
        const Variant other = pick(apart, variant);
        std::optional<Failure> again = compile_variant(other);
        if (again && intersection(possible_causes(other, *again)).covers(cell & remaining_) &&
            again->token == failure.token) {
            variant = other;
            failure = std::move(*again);
        }
    }
    add_fault(same_text(subject_.text_conditions(), variant), failure, nullptr);
}

void FaultSearch::add_fault(Cond cell, const Failure& failure, const Obligation* cause) {
    Diagnostic diagnostic = subject_.report(failure, cause);
    remaining_ -= cell;
    const auto same = std::ranges::find_if(
        validation_.faults, [&](const Fault& fault) { return same_report(fault.diagnostic, diagnostic); });
    if (same != validation_.faults.end()) {
        same->when |= cell;
    } else if (++reports_ <= most_reports) {
        validation_.faults.push_back({cell, std::move(diagnostic)});
    } else {
        give_up(diagnostic);
    }
}

/// With faults to show, the build fails anyway and only their extent is in doubt. Without, it must not pass.
void FaultSearch::give_up(const Diagnostic& reason) {
    Cond failing;
    for (const Fault& fault : validation_.faults) failing |= fault.when;
    if (!on_every_driver(failing).possible()) throw Fatal(reason);
    validation_.complete = false;
    remaining_ = Cond::never();
}

void FaultSearch::enumerate(Cond variants, const Diagnostic& if_too_many) {
    const std::size_t most = validation_.budget - std::min(validation_.budget, validation_.witnesses);
    std::vector<Cond> texts;
    if (variants.meets(remaining_)) texts.push_back(variants);
    for (const Cond by : subject_.text_conditions()) {
        for (std::size_t i = 0, known = texts.size(); i < known; ++i) {
            const Cond inside = texts[i] & by;
            const Cond outside = texts[i] - by;
            if (!intersect(inside, remaining_) || !intersect(outside, remaining_)) continue;
            texts[i] = inside;
            texts.push_back(outside);
        }
        if (texts.size() > most) return give_up(if_too_many);
    }
    attempts_.clear();
    for (const Cond text : texts) attempts_.push_back({this, {pick(text & remaining_), true, {}}, {}});
    validation_.witnesses += texts.size();
    compile_planned();
    const Cond compiled = remaining_;
    for (std::size_t i = 0; i < texts.size() && validation_.complete; ++i) {
        if (const auto& failure = attempts_[i].verdict.failure) add_fault(texts[i] & compiled, *failure, nullptr);
    }
    attempts_.clear();
    remaining_ -= variants;
}

}  // namespace shv::tool
