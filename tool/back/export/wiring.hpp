// The locations and bindings of one stage of one variant. glslang's own mapping numbers each stage on its own, which
// silently miswires them.
#pragma once

#include <map>

#include "base/support/hash.hpp"
#include "shv/pack_reader.hpp"

namespace shv::tool {

struct Wiring {
    /// By the name that the text declares.
    using Numbers = std::map<std::string_view, std::uint32_t>;
    Numbers inputs;
    Numbers outputs;
    Numbers locations;
    Numbers units;
    Numbers blocks;

    [[nodiscard]] Hash hash() const;
};

/// Has only names that occur in `text`, so that variants with the same text mostly have the same wiring.
Wiring wire(const pack::Reader& reader, const pack::Edition& edition, std::uint32_t stage, std::uint64_t mask,
            std::string_view text);

/// `lamps` for `lamps[2].tint`.
inline std::string_view root_of(std::string_view name) { return name.substr(0, name.find_first_of(".[")); }

}  // namespace shv::tool
