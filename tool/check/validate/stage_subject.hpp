#pragma once

#include "check/validate/excerpt_compiler.hpp"

namespace shv::tool {

/// One stage on its own, or with `--exhaustive` all the stages of a program together.
class StageSubject : public Subject {
public:
    StageSubject(ExcerptCompiler& compiler, std::size_t first, std::size_t count)
        : compiler_(compiler), first_(first), stages_(compiler.stages().subspan(first, count)) {}

    Verdict compile(const Witness& witness) override;
    [[nodiscard]] std::vector<Cond> text_conditions() const override;
    [[nodiscard]] bool may_explain(const Obligation& obligation, const Failure& failure) const override;
    [[nodiscard]] std::optional<Cond> evident_reach(const Failure& failure) const override;
    [[nodiscard]] Diagnostic report(const Failure& failure, const Obligation* cause) const override;

private:
    ExcerptCompiler& compiler_;
    std::size_t first_;
    std::span<const Module> stages_;
};

}  // namespace shv::tool
