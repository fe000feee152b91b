// How `#version`, `#extension` and `#pragma` lines bear on the rest of a stage.
#pragma once

#include "front/analysis/context.hpp"

namespace shv::tool {

/// An extension can change keywords and conversions, so as a rule its state splits every obligation. One that is
/// known only to add some words splits just the units that have them, and several of those do not multiply.
class ExtensionSettings {
public:
    explicit ExtensionSettings(Context& context);

    /// The state of the extensions whose words are among the unit's tokens; empty if there are none.
    [[nodiscard]] Fingerprint of_unit(const Unit& unit) const;

    /// Splits all obligations by what bears on all of them.
    void split_all() const;

private:
    struct Narrow {
        std::vector<std::string_view> words;
        Fingerprint state;
    };

    Context& context_;
    Fingerprint everywhere_;
    std::vector<Narrow> narrow_;
};

}  // namespace shv::tool
