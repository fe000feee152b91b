// Each edition is first written as a pack of its own, which frees all that it was made from. The project's pack is
// merged from those, and from what a rebuild keeps of the last one.
#pragma once

#include "back/emit/built_program.hpp"
#include "back/emit/pack_builder.hpp"

namespace shv::tool {

/// A pack with the project's name, effects and rules, and no programs.
Pack write_project(const std::string& name, const EffectSpace& space);

Pack write_edition(const BuiltProgram& built);

struct PackedEdition {
    Pack pack;
    pack::Edition edition;
};

/// The editions come in the order that they are to have.
Pack merge_packs(const Pack& project, std::span<const PackedEdition> editions);

}  // namespace shv::tool
