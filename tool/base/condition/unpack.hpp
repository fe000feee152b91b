// A pack's conditions, turned back into ones that can be combined.
#pragma once

#include <functional>
#include <unordered_map>

#include "base/condition/cond.hpp"
#include "shv/pack_reader.hpp"

namespace shv::tool {

class UnpackedConditions {
public:
    /// `has_bit` gives the condition under which a mask has a bit.
    UnpackedConditions(const pack::Reader& reader, std::function<Cond(unsigned)> has_bit)
        : reader_(reader), has_bit_(std::move(has_bit)) {}

    Cond operator()(pack::When when) {
        if (when.node < 2) return when.node == 1 ? Cond::always() : Cond::never();
        if (const auto known = known_.find(when.node); known != known_.end()) return known->second;
        const pack::Node node = reader_.all<pack::Node>()[when.node - 2];
        const Cond off = (*this)(node.off);
        const Cond on = (*this)(node.on);
        const Cond bit = has_bit_(node.bit);
        return known_[when.node] = (bit & on) | (off - bit);
    }

private:
    const pack::Reader& reader_;
    std::function<Cond(unsigned)> has_bit_;
    std::unordered_map<std::uint32_t, Cond> known_;
};

}  // namespace shv::tool
