// Takes a program's values to its variants.
//
// Each linked variant keeps a shadow: a copy of what its GL program has. A value is sent only if it differs from that,
// so two variants that take turns, each with its own values, need no uploads at all. GL starts every uniform at zero,
// and so does the shadow, unless the uniform has an initializer or a texture unit.
#pragma once

#include <bit>

#include "state.hpp"

namespace shv::detail {

/// Slots that are 64 apart share a bit and a mark.
constexpr std::uint64_t bit_of_slot(std::uint32_t slot) { return std::uint64_t{1} << slot % 64; }
constexpr std::uint64_t all_slots = ~std::uint64_t{0};

inline unsigned char& mark_of(ProgramState& program, std::uint32_t slot) { return program.marks[slot % 64]; }

inline SlotKinds& kinds_of(LinkedProgram& variant, std::uint32_t slot) {
    return slot < 64 ? variant.kinds : variant.more_kinds[slot / 64 - 1];
}

/// Clears the marks, and returns them as bits.
inline std::uint64_t take_marks(ProgramState& program) {
    std::uint64_t bits = 0;
    for (std::uint32_t first = 0; first < program.marks_in_use; first += 8) {
        std::uint64_t eight = 0;
        std::memcpy(&eight, &program.marks[first], 8);
        std::memset(&program.marks[first], 0, 8);
        bits |= eight * 0x0102040810204080 >> 56 << first;  // gathers the lowest bit of each byte in the top byte
    }
    return bits;
}

/// Gives a variant that has its locations a shadow, its texture units and its values. It must be bound.
void start_uploads(ProgramState& program, LinkedProgram& variant);

/// For whenever the slots have grown.
void make_routes(ProgramState& program);

/// The unit that an element of a sampler or image has from the variant's next `use` on.
int unit_of(const Slot& slot, const Binding& binding, std::uint32_t element);

/// Uploads a value of any kind if it differs from the shadow, to the bound program if `name` is 0.
void update_slowly(ProgramState& program, LinkedProgram& variant, std::uint32_t slot, gl::Name name);

/// For the slots in `left`, which are single values of this many words.
template <std::size_t Words, class Send>
[[gnu::always_inline]] inline void update_singles(const Route* routes, std::byte* singles, std::uint64_t left,
                                                  const Send& send) {
    for (; left != 0; left &= left - 1) {
        const Route& route = routes[std::countr_zero(left)];
        int location = 0;
        std::byte* shadow = singles + route.offset + sizeof location;
        if (std::memcmp(shadow, route.value, 4 * Words) == 0) continue;
        std::memcpy(&location, shadow - sizeof location, sizeof location);
        std::memcpy(shadow, route.value, 4 * Words);
        send(route, location, Words > 4);
    }
}

/// Compares some of the 64 slots from `first` on with their shadows, and calls `send(route, location, is_matrix)` for
/// each single value that differs. The others go to `update_slowly`.
template <class Send>
[[gnu::always_inline]] inline void update_slots(ProgramState& program, LinkedProgram& variant, std::uint32_t first,
                                                std::uint64_t slots, gl::Name name, const Send& send) {
    const SlotKinds& kinds = kinds_of(variant, first);
    const Route* routes = program.routes.data() + first;
    std::byte* singles = variant.singles.data();
    update_singles<1>(routes, singles, slots & kinds.scalars, send);
    update_singles<2>(routes, singles, slots & kinds.pairs, send);
    update_singles<3>(routes, singles, slots & kinds.triples, send);
    update_singles<4>(routes, singles, slots & kinds.quads, send);
    update_singles<9>(routes, singles, slots & kinds.matrices3, send);
    update_singles<16>(routes, singles, slots & kinds.matrices4, send);
    for (std::uint64_t left = slots & kinds.others; left != 0; left &= left - 1)
        update_slowly(program, variant, first + static_cast<std::uint32_t>(std::countr_zero(left)), name);
}

inline constexpr auto send_to_bound = [](const Route& route, int location, bool is_matrix) {
    Uploader{route.upload, nullptr, is_matrix}(location, 1, route.value);
};

/// Out of line, so that the code for the usual program has no loop.
void update_past_64(ProgramState& program, LinkedProgram& variant, std::uint64_t slots);

/// Gives a variant, which is bound, what it lacks of the values whose bits are in `slots`. This runs for every draw.
[[gnu::always_inline]] inline void bring_up_to_date(ProgramState& program, LinkedProgram& variant,
                                                    std::uint64_t slots) {
    update_slots(program, variant, 0, slots, 0, send_to_bound);
    if (!variant.more_kinds.empty()) [[unlikely]] {
        update_past_64(program, variant, slots);
    }
}

/// The same for the variant that has just become the current one, with all values that it may lack.
[[gnu::always_inline]] inline void catch_up(ProgramState& program, LinkedProgram& variant) {
    const std::uint64_t marked = take_marks(program);
    const std::uint64_t may_lack = variant.changes_seen == program.changes ? marked : all_slots;
    variant.changes_seen = program.changes += marked != 0 ? 1 : 0;
    bring_up_to_date(program, variant, may_lack);
}

}  // namespace shv::detail
