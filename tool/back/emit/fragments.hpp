#pragma once

#include <string>
#include <vector>

#include "front/preprocess/edits.hpp"
#include "project/effect_space.hpp"

namespace shv::tool {

/// A pack::Fragment before it has its place in a pack.
struct TextFragment {
    Cond when;
    std::string text;
    std::uint32_t forms;
    const Origins::Inclusion* file;  ///< null for lines that the tool adds
    std::uint32_t line;
};

/// Writes a stage's edited tokens out with the author's lines and indentation.
std::vector<TextFragment> write_fragments(const Edits& edits, const EffectSpace& space);

/// Puts the tests of driver macros back into the text as `#if`, which leaves conditions on masks alone.
std::vector<TextFragment> leave_to_driver(std::vector<TextFragment> fragments, const EffectSpace& space);

std::string variant_text(const std::vector<TextFragment>& fragments, const Variant& variant,
                         pack::Form form = pack::Form::plain);

}  // namespace shv::tool
