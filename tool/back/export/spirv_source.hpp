// Rewrites a stage of a pack for SPIR-V, once for all its variants.
#pragma once

#include "back/emit/fragments.hpp"
#include "back/export/plan.hpp"

namespace shv::tool {

/// The version that SPIR-V is made from: the text's own, and at least 330 or 310 es.
Version spirv_version(Version written);

class SpirvSource {
public:
    /// It serves the variants of `source`'s stage for which `spirv_version` is `version`. Throws Fatal.
    SpirvSource(const pack::Reader& reader, const StageOfVariant& source, Version version, const ExportFormat& format);

    /// May be called from several threads at once.
    [[nodiscard]] std::string text(std::uint64_t mask) const { return variant_text(fragments_, mask); }

    /// What the pack calls each variable that has another name here. The members of a uniform that holds a `bool` are
    /// variables of their own, and have their paths.
    [[nodiscard]] const Renames& renames() const { return renames_; }

private:
    Settings settings_;
    Sources sources_;
    EffectSpace space_;
    std::vector<TextFragment> fragments_;
    Renames renames_;
};

}  // namespace shv::tool
