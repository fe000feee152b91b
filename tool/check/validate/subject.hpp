#pragma once

#include <optional>
#include <string>
#include <vector>

#include "check/validate/cover.hpp"
#include "front/preprocess/origins.hpp"

namespace shv::tool {

struct Failure {
    std::size_t stage = 0;
    std::optional<std::uint32_t> token;
    std::string subject;
    std::string message;
};

struct Verdict {
    std::optional<Failure> failure;
    std::size_t compiles = 0;
};

/// Something whose variants are validated: a stage, or the interface between stages.
class Subject {
public:
    Subject() = default;
    Subject(const Subject&) = delete;
    Subject& operator=(const Subject&) = delete;
    virtual ~Subject() = default;

    /// Called from several threads at once. A failure is always one of the whole variant.
    [[nodiscard]] virtual Verdict compile(const Witness& witness) = 0;

    /// Variants that agree on all of these have the same text.
    [[nodiscard]] virtual std::vector<Cond> text_conditions() const = 0;

    /// Whether a failure of this obligation would look like `failure`.
    [[nodiscard]] virtual bool may_explain(const Obligation& obligation, const Failure& failure) const = 0;

    /// Where the failure must recur, if the failure itself tells.
    [[nodiscard]] virtual std::optional<Cond> evident_reach(const Failure& /*failure*/) const { return {}; }

    /// `cause` places a failure that has no token; it may be null.
    [[nodiscard]] virtual Diagnostic report(const Failure& failure, const Obligation* cause) const = 0;
};

}  // namespace shv::tool
