// The preprocessor. It reads a stage once, keeping the condition under which it is reading instead of a flag.
//
// `#if A` narrows that condition, `#else` takes the rest, and each token is stamped with the condition in force. A
// macro's definition is a Fact, so after `#if A / #define N 1 / #else / #define N 2 / #endif` a use of N becomes two
// tokens: `1` when A and `2` when !A. Only the use forks, never the line, so several such macros add up and do not
// multiply. Expansion ends as it does in C: a token remembers the macros that it came out of, and those cannot expand
// it again.
#pragma once

#include <functional>
#include <span>

#include "front/preprocess/macros.hpp"
#include "front/preprocess/stage_files.hpp"
#include "front/preprocess/stage_text.hpp"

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
