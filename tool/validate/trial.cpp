#include "validate/trial.hpp"

#include <algorithm>
#include <unordered_set>

#include "condition/queries.hpp"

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

Trial::Trial(Court& court, Subject& subject, std::vector<Obligation> obligations, Cond variants)
    : court_(court), subject_(subject), cover_(std::move(obligations)), remaining_(variants) {}

void Trial::open(std::span<Trial* const> trials, const std::function<void()>& meanwhile) {
    std::vector<Hearing*> hearings;
    for (Trial* trial : trials) {
        trial->plan();
        for (Hearing& hearing : trial->hearings_) hearings.push_back(&hearing);
    }
    // The long ones first, so that no core is left with one at the end.
    std::stable_partition(hearings.begin(), hearings.end(),
                          [](const Hearing* hearing) { return hearing->witness.whole; });
    hear(trials[0]->court_, hearings, meanwhile);
}

void Trial::plan() {
    hearings_.clear();
    Cover::Choice choice = cover_.choose(remaining_, court_.budget - std::min(court_.budget, court_.witnesses));
    if (choice.unmet != nullptr) {
        const LimitExceeded limit("checking every form of this takes too many compiles", court_.budget, more_compiles);
        return give_up(subject_.report({0, {}, {}, limit.what()}, choice.unmet));
    }
    court_.witnesses += choice.witnesses.size();
    for (Witness& witness : choice.witnesses) hearings_.push_back({this, std::move(witness), {}});
}

void Trial::hear(Court& court, std::span<Hearing* const> hearings, const std::function<void()>& meanwhile) {
    if (court.progress) court.progress(hearings.size(), 0);
    const std::size_t first = meanwhile ? 1 : 0;
    court.workers.for_each(first + hearings.size(), [&](std::size_t i) {
        if (i < first) return meanwhile();
        Hearing& hearing = *hearings[i - first];
        if (court.progress) court.progress(0, 0);  // a chance to cancel
        hearing.verdict = hearing.trial->subject_.judge(hearing.witness);
        if (court.progress) court.progress(0, 1);
    });
    for (const Hearing* hearing : hearings) court.compiles += hearing->verdict.compiles;
}

void Trial::hear_planned() {
    std::vector<Hearing*> hearings;
    hearings.reserve(hearings_.size());
    for (Hearing& hearing : hearings_) hearings.push_back(&hearing);
    hear(court_, hearings);
}

std::optional<Failure> Trial::hear_one(const Variant& variant) {
    const Witness witness{variant, true, {}};
    Verdict verdict = subject_.judge(witness);
    ++court_.witnesses;
    court_.compiles += verdict.compiles;
    if (!verdict.failure) pass(witness);
    return std::move(verdict.failure);
}

void Trial::pass(const Witness& witness) {
    if (const Obligation* unknown = cover_.discharge(witness, misjudged_)) misjudged_at_ = unknown;
}

void Trial::settle() {
    for (bool heard = !hearings_.empty();; heard = false) {
        if (!heard) {
            plan();
            if (hearings_.empty()) return;
            hear_planned();
        }
        const std::vector<Hearing> hearings = std::move(hearings_);
        for (const Hearing& hearing : hearings) {
            if (!hearing.verdict.failure) pass(hearing.witness);
        }
        for (const Hearing& hearing : hearings) {
            if (!hearing.verdict.failure || misjudged_.meets(remaining_)) continue;
            if (remaining_.holds(hearing.witness.variant)) trace(hearing.witness.variant, *hearing.verdict.failure);
        }
        if (misjudged_.meets(remaining_)) {
            const LimitExceeded limit(
                "the analysis does not understand this construct, and compiling every distinct text "
                "instead takes too many compiles",
                court_.budget, more_compiles);
            enumerate(misjudged_, subject_.report({0, {}, {}, limit.what()}, misjudged_at_));
        }
    }
}

std::vector<const Obligation*> Trial::suspects(const Variant& variant, const Failure& failure) const {
    std::vector<const Obligation*> open = cover_.open_in(variant);
    const auto is_unrelated = [&](const Obligation* obligation) { return !subject_.may_explain(*obligation, failure); };
    if (!std::ranges::all_of(open, is_unrelated)) std::erase_if(open, is_unrelated);
    return open;
}

/// Tries the cell's variant that is furthest from `variant`, and two halfway there. One that passes closes the cell's
/// obligations.
bool Trial::confirm(Cond cell, const Variant& variant) {
    const Variant every_other(0x5555555555555555ULL);
    std::vector<Variant> tried{variant};
    for (const Variant& flipped : {~Variant(), every_other, ~every_other}) {
        const Variant other = pick(cell & remaining_, variant ^ flipped);
        if (std::ranges::find(tried, other) != tried.end()) continue;
        if (!hear_one(other)) return false;
        tried.push_back(other);
    }
    return true;
}

void Trial::trace(Variant variant, Failure failure) {
    if (const auto evident = subject_.evident_reach(failure);
        evident && evident->holds(variant) && confirm(*evident, variant)) {
        return condemn(*evident, failure, nullptr);
    }
    std::unordered_set<std::uint32_t> tried;
    while (court_.witnesses < court_.budget) {
        const std::vector<const Obligation*> open = suspects(variant, failure);
        if (open.empty()) {
            condemn(same_text(subject_.text_conditions(), variant), failure, nullptr);
            return enumerate(Cond::always(), subject_.report(failure, nullptr));
        }
        const Cond cell = intersection(open);
        // An innocent suspect makes the cell needlessly small. Try each apart from the others: it passes and is
        // cleared, or it fails and gives a wider cell.
        const auto wider = std::ranges::find_if(open, [&](const Obligation* suspect) {
            return !tried.contains(suspect->when.id()) && !cell.covers(suspect->when & remaining_);
        });
        if (wider == open.end()) {
            if (confirm(cell, variant)) return condemn(cell, failure, open.front());
            continue;
        }
        tried.insert((*wider)->when.id());
        Cond apart = (*wider)->when & remaining_;
        for (const Obligation* other : open) {
            if (apart - other->when != Cond::never()) apart -= other->when;
        }
        const Variant other = pick(apart, variant);
        std::optional<Failure> again = hear_one(other);
        if (again && intersection(suspects(other, *again)).covers(cell & remaining_) && again->token == failure.token) {
            variant = other;
            failure = std::move(*again);
        }
    }
    condemn(same_text(subject_.text_conditions(), variant), failure, nullptr);
}

void Trial::condemn(Cond cell, const Failure& failure, const Obligation* cause) {
    Diagnostic diagnostic = subject_.report(failure, cause);
    remaining_ -= cell;
    const auto same = std::ranges::find_if(
        court_.faults, [&](const Fault& fault) { return same_report(fault.diagnostic, diagnostic); });
    if (same != court_.faults.end()) {
        same->when |= cell;
    } else if (++reports_ <= most_reports) {
        court_.faults.push_back({cell, std::move(diagnostic)});
    } else {
        give_up(diagnostic);
    }
}

/// With faults to show, the build fails anyway and only their extent is in doubt. Without, it must not pass.
void Trial::give_up(const Diagnostic& reason) {
    Cond failing;
    for (const Fault& fault : court_.faults) failing |= fault.when;
    if (!on_every_driver(failing).possible()) throw Fatal(reason);
    court_.complete = false;
    remaining_ = Cond::never();
}

void Trial::enumerate(Cond variants, const Diagnostic& if_too_many) {
    const std::size_t most = court_.budget - std::min(court_.budget, court_.witnesses);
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
    hearings_.clear();
    for (const Cond text : texts) hearings_.push_back({this, {pick(text & remaining_), true, {}}, {}});
    court_.witnesses += texts.size();
    hear_planned();
    const Cond judged = remaining_;
    for (std::size_t i = 0; i < texts.size() && court_.complete; ++i) {
        if (const auto& failure = hearings_[i].verdict.failure) condemn(texts[i] & judged, *failure, nullptr);
    }
    hearings_.clear();
    remaining_ -= variants;
}

}  // namespace shv::tool
