#pragma once

#include <map>
#include <tuple>

#include "front/syntax/units.hpp"

namespace shv::tool {

/// Builds parser states, one object for each distinct stack.
class Frames {
public:
    explicit Frames(std::deque<Frame>& storage) : storage_(storage), global_(&storage.emplace_back()) {}

    [[nodiscard]] const Frame* global() const { return global_; }
    const Frame* push(const Frame* parent, Frame::Kind kind, const Specifier* specifier = nullptr,
                      std::uint32_t switch_token = no_token);
    const Frame* replace(const Frame* top, Frame::Kind kind) { return push(top->parent, kind, top->specifier); }

    /// The state once a statement has ended in `frame`.
    const Frame* after_statement(const Frame* frame);

private:
    std::deque<Frame>& storage_;
    const Frame* global_;
    std::map<std::tuple<const Frame*, Frame::Kind, const Specifier*, std::uint32_t>, const Frame*> known_;
};

}  // namespace shv::tool
