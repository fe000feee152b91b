#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/condition/arithmetic.hpp"
#include "glsl/names.hpp"
#include "project/settings.hpp"

namespace shv::tool {

/// A program's effects and rules, and the driver macros that it tests, as conditions.
class EffectSpace {
public:
    /// Throws Fatal at a rule that is malformed or that leaves no variant.
    EffectSpace(const Settings& settings, Names& names, std::size_t case_limit);

    [[nodiscard]] const Settings& settings() const { return settings_; }
    [[nodiscard]] Cond legal() const { return diagrams_.legal(); }
    [[nodiscard]] const std::vector<Cond>& rules() const { return rules_; }

    /// For text that comes out of a pack, and so has masks but no effects.
    Cond has_bit(unsigned bit) { return diagrams_.variable(bit); }
    void allow_only(Cond masks) { diagrams_.set_legal(masks); }

    /// Which of its values an effect has.
    Fact<std::size_t> index_of(const Effect& effect);

    /// Where a macro of `[derived]` is defined.
    Cond holds(const Derived& derived);

    /// Whether the driver defines a macro.
    Cond driver_defines(std::string_view macro);
    [[nodiscard]] const std::vector<std::string>& driver_macros() const { return driver_macros_; }

    /// Whether a driver macro that has been tested is defined; `never` for one that has not.
    Cond tested_driver_macro(std::string_view macro);

    /// The legal masks in which `masks` holds. Dynamic effects make no variants.
    [[nodiscard]] std::uint64_t count_variants(Cond masks) const;

private:
    Cond read(const Rule& rule);
    Fact<Number> operand(const Rule& rule, const Name& name, bool only_defined, Cond& valued);

    const Settings& settings_;
    Names& names_;
    Diagrams diagrams_;
    std::vector<Cond> rules_;
    std::map<const Derived*, std::optional<Cond>> derived_;  // nothing while it is being read
    std::size_t depth_ = 0;
    std::vector<std::string> driver_macros_;
};

}  // namespace shv::tool
