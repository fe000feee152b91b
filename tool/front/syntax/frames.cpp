#include "front/syntax/frames.hpp"

namespace shv::tool {

using Kind = Frame::Kind;

const Frame* Frames::push(const Frame* parent, Kind kind, const Specifier* specifier, std::uint32_t switch_token) {
    const Frame*& known = known_[{parent, kind, specifier, switch_token}];
    if (known != nullptr) return known;
    // An else-if chain takes a frame for each link, so the limit is wider than for other nesting.
    constexpr std::size_t tallest = 4 * limits::nesting;
    if (parent->height == tallest) throw LimitExceeded("statements nest too deeply", tallest);

    Frame frame = *parent;
    frame.kind = kind;
    frame.parent = parent;
    frame.specifier = specifier;
    ++frame.height;
    switch (kind) {
        case Kind::first_parameter:
        case Kind::next_parameter:
        case Kind::after_parameter:
        case Kind::function:
            frame.function = specifier;
            ++frame.scope;
            break;
        case Kind::block:  // a loop's braces share the scope of its header
            frame.scope += parent->kind == Kind::loop_body ? 0 : 1;
            break;
        case Kind::for_start:
        case Kind::for_test:
        case Kind::for_step:
        case Kind::while_test:
        case Kind::loop_body:
        case Kind::do_body: frame.in_loop = true; [[fallthrough]];
        case Kind::if_body:
        case Kind::else_body:
        case Kind::switch_body: ++frame.scope; [[fallthrough]];
        case Kind::after_do: frame.in_control_flow = true; break;
        default: break;
    }
    if (kind == Kind::switch_body) frame.switch_token = switch_token;
    return known = &storage_.emplace_back(frame);
}

const Frame* Frames::after_statement(const Frame* frame) {
    while (frame->kind == Kind::else_body || frame->kind == Kind::loop_body) frame = frame->parent;
    switch (frame->kind) {
        case Kind::if_body: return replace(frame, Kind::after_if);
        case Kind::do_body: return replace(frame, Kind::after_do);
        case Kind::for_start: return replace(frame, Kind::for_test);
        default: return frame;
    }
}

}  // namespace shv::tool
