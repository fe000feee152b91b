#pragma once

#include "shv/shv.h"
#include "shv/shv.hpp"

struct shv_library {  // NOLINT(readability-identifier-naming)
    shv::Library library;
    std::string text;  ///< the last that was handed out
};

namespace shv {

inline Program from_c(shv_program program) { return {program.index, program.interface_id}; }
inline std::string_view text_of(const char* text) { return text != nullptr ? text : ""; }

template <class T>
std::span<const T> elements(const T* first, std::size_t count) {
    return {first, first != nullptr ? count : 0};
}

/// Sets the last error, and returns false.
bool refuse(const char* why);
inline bool is_given(const void* pointer, const char* otherwise) { return pointer != nullptr || refuse(otherwise); }
inline bool is_given(const shv_library* library) { return is_given(library, "the library is null"); }

}  // namespace shv
