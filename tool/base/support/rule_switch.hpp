// Tests show that each rule is needed by switching it off and watching a fault slip through.
#pragma once

#include <optional>

namespace shv::tool {

/// Turns one rule off in all builds for as long as it lives. Only tests make one.
template <class Rule>
class RuleOff {
public:
    explicit RuleOff(Rule rule) { off_ = rule; }
    RuleOff(const RuleOff&) = delete;
    RuleOff& operator=(const RuleOff&) = delete;
    ~RuleOff() { off_.reset(); }

    static bool covers(Rule rule) { return off_ == rule; }

private:
    static inline std::optional<Rule> off_;
};

template <class Rule>
bool applies(Rule rule) {
    return !RuleOff<Rule>::covers(rule);
}

}  // namespace shv::tool
