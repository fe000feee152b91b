#include "driver/reports.hpp"

#include <map>
#include <set>

#include "base/condition/queries.hpp"
#include "project/describe.hpp"

namespace shv::tool {
namespace {

constexpr std::size_t most_faults = 100;

Reach reach_of(Cond masks, const Fault& fault, const std::string& program, const EffectSpace& space) {
    Reach reach = whole_program(program, space);
    constexpr std::size_t readable_effects = 6;
    constexpr std::size_t terms_in_a_warning = 16;
    const bool use_formula = fault.formula && masks == fault.when && support(masks).count() > readable_effects;
    const bool is_error = fault.diagnostic.severity == Severity::error;
    Description description =
        use_formula ? Description{fault.formula()}
                    : describe_briefly(masks, space, is_error ? most_described_terms : terms_in_a_warning);
    reach.when = std::move(description.text);
    reach.complete = description.complete;
    reach.variants = space.count_variants(masks);
    reach.example = mask_names(mask_of(pick(masks & space.legal())), space.settings());
    return reach;
}

/// The driver macros that a fault depends on, as a test.
std::string drivers_of(Cond when, const EffectSpace& space) {
    return describe(project_onto(when & space.legal(), ~Variant(~std::uint64_t{0})), space).text;
}

std::string without_digits(std::string_view name) {
    std::string result(name);
    std::erase_if(result, is_digit);
    return result;
}

/// Numbered switches such as LIGHT0 and LIGHT4 come in families, and short names are all close to each other.
std::string_view likely_meant(std::string_view tested, const std::vector<std::string_view>& macros) {
    const std::string_view meant = closest(tested, macros, 1);
    const bool is_family = without_digits(tested).starts_with(without_digits(meant)) &&
                           tested.find_first_of("0123456789") != std::string_view::npos;
    const bool is_extension = tested.size() == meant.size() + 1 && is_digit(meant.empty() ? ' ' : meant.back());
    return meant.size() < 3 || is_family || is_extension ? "" : meant;
}

}  // namespace

Reach whole_program(const std::string& program, const EffectSpace& space) {
    const std::uint64_t total = space.count_variants(Cond::always());
    return {program, "1", {}, total, total};
}

Diagnostics report_faults(const std::vector<Fault>& faults, bool complete, const std::string& program,
                          const EffectSpace& space) {
    std::vector<Fault> merged;
    Cond failing;
    for (const Fault& fault : faults) {
        if (!fault.when.possible()) continue;
        if (fault.diagnostic.severity == Severity::error) failing |= fault.when;
        const auto same =
            std::ranges::find_if(merged, [&](const Fault& f) { return same_report(f.diagnostic, fault.diagnostic); });
        if (same != merged.end()) {
            same->when |= fault.when;
            same->formula = nullptr;
        } else if (merged.size() < most_faults) {
            merged.push_back(fault);
        } else if (fault.diagnostic.severity == Severity::error) {
            // The last report stands for all further ones, so that no failing variant goes unnamed.
            if (merged.size() == most_faults)
                merged.push_back({{}, error_at(fault.diagnostic.place, "there are more errors from here on")});
            merged.back().when |= fault.when;
        }
    }
    // Masks that fail on every driver only because several faults each hit some.
    Cond jointly = on_every_driver(failing);
    for (const Fault& fault : merged) {
        if (fault.diagnostic.severity == Severity::error) jointly -= on_every_driver(fault.when);
    }
    Diagnostics diagnostics;
    for (Fault& fault : merged) {
        Cond masks = on_some_driver(fault.when);
        Diagnostic& diagnostic = fault.diagnostic;
        const Cond everywhere = on_every_driver(fault.when) | (masks & jointly);
        if (diagnostic.severity == Severity::error && everywhere.possible()) {
            masks = everywhere;
        } else if (diagnostic.severity == Severity::error) {
            diagnostic.severity = Severity::warning;
            append(diagnostic.message, "; the variant is not validated for drivers where ",
                   drivers_of(fault.when, space));
        }
        diagnostic.reach = reach_of(masks, fault, program, space);
        diagnostic.reach.complete &= complete;
        diagnostics.push_back(std::move(diagnostic));
    }
    const auto last = std::find_if(diagnostics.rbegin(), diagnostics.rend(),
                                   [](const Diagnostic& d) { return d.severity == Severity::error; });
    if (const Cond working = !on_every_driver(failing); complete && last != diagnostics.rend() && working.possible()) {
        constexpr std::size_t terms_in_a_rule = 16;
        if (Description rule = describe_briefly(working, space, terms_in_a_rule); rule.complete)
            last->reach.rule = std::move(rule.text);
    }
    return diagnostics;
}

Diagnostics check_tested_macros(const BuiltProgram& program) {
    std::vector<std::string_view> macros;
    std::map<std::string_view, const Effect*> renamed;
    for (const Effect& effect : program.space->settings().effects) {
        macros.insert(macros.end(), effect.macros.begin(), effect.macros.end());
        if (!effect.macros.empty()) renamed[effect.name] = &effect;
    }
    Diagnostics warnings;
    std::set<const Name*> seen;
    for (const Module& stage : program.stages) {
        for (const Token& test : stage.text.unknown_tests) {
            if (!seen.insert(test.name).second) continue;
            const auto effect = renamed.find(test.name->text);
            const std::string_view meant =
                effect != renamed.end() ? effect->second->macros[0] : likely_meant(test.name->text, macros);
            if (meant.empty()) continue;
            Diagnostic& warning = warnings.emplace_back(stage.text.origins.error(
                test, concat("'", test.name->text, "' is never defined; did you mean '", meant, "'?")));
            warning.severity = Severity::warning;
            warning.reach = whole_program(program.name, *program.space);
            warning.is_said_once = true;
        }
    }
    return warnings;
}

Diagnostics check_effect_use(const Project& project, std::span<const ProgramResult> results) {
    if (!std::ranges::all_of(results, [](const ProgramResult& result) { return result.effects_read.has_value(); }))
        return {};
    Diagnostics warnings;
    const auto check = [&](const Settings& owner, std::span<const ProgramResult> readers) {
        for (const Effect& effect : owner.effects) {
            if (std::ranges::any_of(readers,
                                    [&](const ProgramResult& r) { return r.effects_read->contains(effect.name); }))
                continue;
            warnings.push_back(warning_at(effect.place, concat("no program reads effect ", effect.name)));
        }
    };
    check(project, results);
    for (std::size_t i = 0; i < results.size(); ++i) check(project.programs[i].own, results.subspan(i, 1));
    return warnings;
}

}  // namespace shv::tool
