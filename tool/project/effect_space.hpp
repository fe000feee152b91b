#pragma once

#include <map>
#include <string>
#include <vector>

#include "condition/fact.hpp"
#include "project/project.hpp"
#include "source/names.hpp"

namespace shv::tool {

/// A project's effects and rules, and the driver macros that one program tests, as conditions.
class EffectSpace {
public:
    /// Throws Fatal at a rule that is malformed or that leaves no variant.
    EffectSpace(const Project& project, Names& names, std::size_t case_limit);

    [[nodiscard]] const Project& project() const { return project_; }
    [[nodiscard]] Cond legal() const { return diagrams_.legal(); }
    [[nodiscard]] const std::vector<Cond>& rules() const { return rules_; }

    /// Which of its values an effect has.
    Fact<std::size_t> index_of(const Effect& effect);

    /// Whether the driver defines a macro.
    Cond driver_defines(std::string_view macro);
    [[nodiscard]] const std::vector<std::string>& driver_macros() const { return driver_macros_; }

    /// Whether a driver macro that has been tested is defined; `never` for one that has not.
    Cond tested_driver_macro(std::string_view macro);

    /// The legal masks in which `masks` holds.
    [[nodiscard]] std::uint64_t count_variants(Cond masks) const;

private:
    Cond read_rule(const Rule& rule, Names& names);

    const Project& project_;
    Diagrams diagrams_;
    std::vector<Cond> rules_;
    std::vector<std::string> driver_macros_;
};

}  // namespace shv::tool
