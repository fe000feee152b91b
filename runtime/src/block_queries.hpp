// A block's layout when a run-time define has resized it, which only the driver knows.
#pragma once

#include "state.hpp"

namespace shv::detail {

/// Both give nothing if the driver has dropped the block. A member that it lacks has offset -1.
std::optional<int> ask_block_size(const LibraryState& library, gl::Name program, const pack::Block& block);
std::optional<int> ask_offset(const LibraryState& library, gl::Name program, const pack::Block& block,
                              std::string_view member);

/// The name that GL knows a block by.
std::string gl_name_of(const pack::Reader& reader, const pack::Block& block);

}  // namespace shv::detail
