// Takes a program's values to its variants.
//
// Each linked variant keeps a shadow: a copy of what its GL program has. A value is sent only if it differs from that,
// so two variants that take turns, each with its own values, need no uploads at all. GL starts every uniform at zero,
// and so does the shadow, unless the uniform has an initializer or a texture unit.
#pragma once

#include <bit>

#include "state.hpp"

namespace shv::detail {

/// Slots share the 64 bits of `touched`.
constexpr std::uint64_t bit_of_slot(std::uint32_t slot) { return std::uint64_t{1} << slot % 64; }
constexpr std::uint64_t all_slots = ~std::uint64_t{0};

/// Gives a variant that has its locations a shadow, its texture units and its values. It must be bound.
void start_uploads(ProgramState& program, LinkedProgram& variant);

/// For after the slots have grown.
void point_at_values(ProgramState& program, LinkedProgram& variant);

/// The unit that an element of a sampler or image has from the variant's next `use` on.
int unit_of(const Slot& slot, const Binding& binding, std::uint32_t element);

/// Uploads a value of any kind if it differs from the shadow, to the bound program if `name` is 0.
void update_slowly(ProgramState& program, LinkedProgram& variant, std::uint32_t slot, gl::Name name);

/// Copies a single value of a known size to the shadow, and returns whether that changed it.
template <std::size_t Floats>
bool refresh(const Binding& binding) {
    if (std::memcmp(binding.shadow, binding.value, 4 * Floats) == 0) return false;
    std::memcpy(binding.shadow, binding.value, 4 * Floats);
    return true;
}

/// The same for the common sizes; `otherwise` is for the others.
template <class Vector, class Matrix, class Otherwise>
[[gnu::always_inline]] inline void if_stale(const Binding& binding, const Vector& vector, const Matrix& matrix,
                                            const Otherwise& otherwise) {
    using enum Binding::Kind;
    switch (binding.kind) {
        case one: return refresh<1>(binding) ? vector() : void();
        case two: return refresh<2>(binding) ? vector() : void();
        case three: return refresh<3>(binding) ? vector() : void();
        case four: return refresh<4>(binding) ? vector() : void();
        case matrix3: return refresh<9>(binding) ? matrix() : void();
        case matrix4: return refresh<16>(binding) ? matrix() : void();
        case other: return otherwise();
        case absent: return;
    }
}

/// Gives a variant, which is bound, what it lacks of the values whose bits are in `slots`. This runs for every draw.
[[gnu::always_inline]] inline void bring_up_to_date(ProgramState& program, LinkedProgram& variant,
                                                    std::uint64_t slots) {
    const Binding* const bindings = variant.bindings.data();
    for (std::uint32_t first = 0; const std::uint64_t group : variant.settable) {
        for (std::uint64_t left = slots & group; left != 0; left &= left - 1) {
            const std::uint32_t slot = first + static_cast<std::uint32_t>(std::countr_zero(left));
            const Binding& binding = bindings[slot];
            if_stale(
                binding, [&] { binding.upload.vector(binding.location, 1, binding.value); },
                [&] { binding.upload.matrix(binding.location, 1, binding.value); },
                [&] { update_slowly(program, variant, slot, 0); });
        }
        first += 64;
    }
}

}  // namespace shv::detail
