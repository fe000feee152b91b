// The link checks that drivers make and glslang does not. They work on conditions, so they compile nothing.
#pragma once

#include <span>

#include "check/validate/excerpts.hpp"
#include "front/analysis/extents.hpp"
#include "project/effect_space.hpp"

namespace shv::tool {

/// Tests switch each off to show that it is needed.
enum class LinkRule : std::uint8_t {
    versions,
    position,
    per_vertex,
    unproduced_input,
    unwritten_varying,
    varying_locations,
    interpolation,
    invariance,
    uniform_names,
    uniform_locations,
    implicit_sizes,
    member_precision,
    sampler_units,
    limits,
    own_numbers,
    count,
};

struct Linking {
    std::span<const Module> stages;
    const Numbers& numbers;
    const EffectSpace& space;
    /// The variants that have passed so far; the others are not looked at.
    Cond sound;
    std::vector<Fault>& faults;

    [[nodiscard]] const std::vector<Variable*>& interface(std::size_t stage) const {
        return stages[stage].model.interface;
    }

    /// Where the newest version among the stages satisfies `test`: drivers link by that one.
    template <class Test>
    [[nodiscard]] Cond where_version(const Test& test) const {
        return newest_version(stages).where(test);
    }
    static Fact<Version> newest_version(std::span<const Module> stages);

    struct Other {
        std::size_t stage;
        std::uint32_t token;
    };
    /// Returns the fault, or null if there is none.
    Fault* fault(LinkRule rule, std::size_t stage, std::uint32_t token, Cond when, std::string message,
                 std::optional<Other> other = {}) const;
};

/// Needs no numbers, so it can run before the probes.
void check_versions(const Linking& linking);

void check_builtins(const Linking& linking);
void check_varyings(const Linking& linking);
void check_uniforms(const Linking& linking);

/// A type as GLSL writes it, without its first `first_size` array sizes.
std::string spell_type(const Type& type, const Numbers& numbers, std::size_t first_size = 0);

}  // namespace shv::tool
