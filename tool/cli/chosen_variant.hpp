#pragma once

#include "cli/commands.hpp"
#include "emit/pack_builder.hpp"

namespace shv::tool {

struct ChosenVariant {
    /// Throws unless the choice names a variant.
    explicit ChosenVariant(const VariantChoice& choice);

    Pack pack;
    const pack::Reader& reader = pack.reader();
    pack::Edition edition{};
    std::uint64_t mask = 0;
};

}  // namespace shv::tool
