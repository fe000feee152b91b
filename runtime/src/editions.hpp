// Which of a program's editions a library draws with.
#pragma once

#include "gl.hpp"
#include "shv/pack_reader.hpp"
#include "shv/shv.hpp"

namespace shv::detail {

struct Editions {
    pack::Edition main;
    std::optional<pack::Edition> uber;
    /// With the run-time defines at their maximum, whatever the game has chosen; else empty.
    pack::Edition largest{};
    /// The bits that decide the text, and the dynamic ones that a rule looks at. They are those of all targets, since a
    /// mask that is recorded with one may be read for another.
    Mask key_bits = 0;
};

Editions choose_editions(const pack::Reader& reader, const pack::Program& program, const Gl& gl,
                         const Options& options);

/// An edition in a pack, which during a reload is not yet the library's.
struct Source {
    const pack::Reader& reader;
    const pack::Edition& edition;
    const Options& options;

    /// With the game's values for run-time defines.
    [[nodiscard]] std::string text(const pack::StageText& stage, Mask mask, pack::Form form) const;
    /// Whether sizes may be smaller than the reflection says.
    [[nodiscard]] bool is_resized() const;
};

}  // namespace shv::detail
