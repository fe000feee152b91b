// The values that the game has set. They belong to a program, and uploads.hpp takes them to its variants.
#pragma once

#include "state.hpp"

namespace shv::detail {

/// Makes sure that the program has a slot, large enough, for each uniform of its editions. Values are kept.
void make_slots(ProgramState& program);

/// The slot for a uniform of the program's editions.
std::uint32_t slot_of(const ProgramState& program, const pack::Uniform& uniform);

/// The first of the slots that a handle stands for, or `none`. A handle of another pack is reported.
std::uint32_t first_slot(ProgramState& program, AnyUniform uniform);

/// Stores some bits of a mask as the values of their uniforms. It uploads nothing.
void feed_bits(ProgramState& program, Mask mask, Mask bits);

}  // namespace shv::detail
