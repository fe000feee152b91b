#pragma once

#include "back/emit/pack_builder.hpp"
#include "base/support/snapshot.hpp"
#include "commands/cli/commands.hpp"

namespace shv::tool {

/// Throws Fatal.
inline Pack read_pack(const std::string& file, Snapshot& inputs) {
    return Pack(inputs.bytes(file, ~std::uint32_t{0}), file);
}

struct ChosenVariant {
    /// Throws unless the choice names a variant.
    explicit ChosenVariant(const VariantChoice& choice);

    Snapshot inputs;
    Pack pack;
    const pack::Reader& reader = pack.reader();
    pack::Edition edition{};
    std::uint64_t mask = 0;
};

}  // namespace shv::tool
