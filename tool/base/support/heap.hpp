#pragma once

namespace shv::tool {

/// Asks for the calling thread's heap to be backed by huge pages and not to be handed back between compiles.
/// glslang touches fresh memory all the time, and faulting it in page by page is a fifth of a build.
void prepare_heap();

}  // namespace shv::tool
