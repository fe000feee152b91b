#pragma once

#include "shv/shv.h"
#include "shv/shv.hpp"

struct shv_library {  // NOLINT(readability-identifier-naming)
    shv::Library library;
    std::string text;  ///< the last that was handed out
};

namespace shv {

inline Program from_c(shv_program program) { return {program.index, program.interface_id}; }

}  // namespace shv
