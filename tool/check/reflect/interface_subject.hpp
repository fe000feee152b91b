// Probes: programs made of one variant's declarations alone. glslang links them, which checks that the stages agree,
// and SPIRV-Cross reflects them. They are a small part of the text, so covering every declaration is cheap.
#pragma once

#include <mutex>

#include "check/reflect/spirv.hpp"
#include "check/validate/stage_subject.hpp"
#include "front/analysis/extents.hpp"

namespace shv::tool {

class InterfaceSubject : public StageSubject {
public:
    explicit InterfaceSubject(ExcerptCompiler& compiler);

    std::vector<Obligation> take_obligations() { return std::move(obligations_); }

    Verdict compile(const Witness& witness) override;
    [[nodiscard]] bool may_explain(const Obligation& obligation, const Failure& failure) const override;
    [[nodiscard]] std::optional<Cond> evident_reach(const Failure& /*failure*/) const override { return {}; }
    [[nodiscard]] Diagnostic report(const Failure& failure, const Obligation* cause) const override;

    /// The array sizes, locations and bindings that the probes inside `variants` showed. Also holds the analysis's own
    /// values and block layouts against them, and throws InternalError if they differ.
    [[nodiscard]] Numbers numbers(Cond variants) const;

private:
    struct Site {
        std::size_t stage;
        const Variable* variable;
        bool is_pair;
    };

    struct Probe {
        Variant variant;
        std::vector<std::vector<Reflected>> stages;
    };

    void oblige(Cond when, Site site);
    void oblige_members(const Type& type, Cond when, Site site);
    void oblige_pair(const Variable& earlier, const Variable& later, Cond when, Site site);
    void pair_stages(std::size_t earlier, std::size_t later);

    ExcerptCompiler& compiler_;
    std::vector<Obligation> obligations_;  // `first` is an index into sites_
    std::vector<Site> sites_;
    std::mutex mutex_;
    std::vector<Probe> probes_;
};

}  // namespace shv::tool
