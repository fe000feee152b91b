#pragma once

#include <string>
#include <vector>

#include "emit/layout_edits.hpp"
#include "project/effect_space.hpp"

namespace shv::tool {

/// A pack::Fragment before it has its place in a pack.
struct TextFragment {
    Cond when;  ///< on masks alone
    std::string text;
    std::uint32_t forms;
    const Origins::Inclusion* file;  ///< null for lines that the tool adds
    std::uint32_t line;
};

/// Writes a stage's tokens out with the author's lines and indentation, and driver macros back as `#if`.
std::vector<TextFragment> write_fragments(const StageText& text, const std::vector<Edit>& edits,
                                          const EffectSpace& space);

}  // namespace shv::tool
