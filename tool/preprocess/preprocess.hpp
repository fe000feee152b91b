// The preprocessor. It reads a stage once, keeping the condition under which it is reading instead of a flag.
#pragma once

#include <functional>
#include <span>

#include "preprocess/macros.hpp"
#include "preprocess/stage_files.hpp"
#include "preprocess/stage_text.hpp"

namespace shv::tool {

struct PreprocessInputs {
    EffectSpace& space;
    Inputs& files;
    EditionKind kind;
    /// Told each GLSL version as soon as it is known, so that the compiler can get ready meanwhile.
    std::function<void(Version)> on_version;
};

/// Mistakes in the source become `faults` of the result. Throws Fatal past a limit.
StageText preprocess(const StageFile& file, const PreprocessInputs& inputs);

}  // namespace shv::tool
