#pragma once

#include "state.hpp"

namespace shv::detail {

/// Makes sure that the program has a slot, large enough, for each uniform of its editions. Values are kept.
void make_slots(ProgramState& program);

/// The slot for a uniform of the program's editions.
std::uint32_t slot_of(const ProgramState& program, const pack::Uniform& uniform);

/// Stores some bits of a mask as the values of their uniforms. It uploads nothing.
void feed_bits(ProgramState& program, Mask mask, Mask bits);

/// Gives a variant, which is bound, the values that have changed since it last had all.
void bring_up_to_date(const ProgramState& program, LinkedProgram& variant);

}  // namespace shv::detail
