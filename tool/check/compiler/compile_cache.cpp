#include "check/compiler/compile_cache.hpp"

namespace shv::tool {

const Compiled& CompileCache::get(std::span<const ShaderSource> sources, Depth depth, std::size_t& compiles) {
    Hash key = mix(0, depth);
    for (const ShaderSource& source : sources) {
        key = mix(key, source.stage, source.version.number, source.check_all_calls, hash_text(source.preamble),
                  hash_text(source.text));
    }
    std::unique_lock lock(mutex_);
    Entry& entry = entries_[key];
    lock.unlock();
    std::call_once(entry.is_compiled, [&] {
        compiles += sources.size();
        std::vector<Spirv>* modules = depth == Depth::reflect ? &entry.result.modules : nullptr;
        entry.result.error = depth == Depth::compile ? compile(sources[0]) : compile_and_link(sources, modules);
    });
    return entry.result;
}

}  // namespace shv::tool
