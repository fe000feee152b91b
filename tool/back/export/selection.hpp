// Which variants of a pack a command is about.
#pragma once

#include <optional>
#include <set>

#include "base/support/snapshot.hpp"
#include "shv/pack_reader.hpp"

namespace shv::tool {

struct Selection {
    pack::Edition edition;
    std::vector<std::uint64_t> masks;  ///< sorted, and with only the bits that change the text
};

/// A program's main edition for a target such as "300 es"; for an empty one, its first.
std::optional<pack::Edition> edition_for(const pack::Reader& reader, std::uint32_t program, std::string_view target);

/// Of all programs and targets.
std::vector<pack::Edition> main_editions(const pack::Reader& reader);

/// The targets that any program has, as a phrase for messages.
std::string known_targets(const pack::Reader& reader);

/// The variants on the lines of `mask_file`, or without one all. Throws Fatal at a bad line, and if a program has more
/// than `most`.
std::vector<Selection> select_variants(const pack::Reader& reader, std::span<const pack::Edition> editions,
                                       const std::optional<fs::path>& mask_file, Snapshot& inputs, std::size_t most);

}  // namespace shv::tool
