#pragma once

#include <mutex>
#include <unordered_map>

#include "check/compiler/compiler.hpp"

namespace shv::tool {

/// How far glslang takes some sources.
enum class Depth : std::uint8_t { compile, link, reflect };

struct Compiled {
    std::optional<CompileError> error;
    std::vector<Spirv> modules;  ///< for Depth::reflect
};

/// Remembers what glslang said about each text in one build, so that a stage which programs share is compiled once.
/// Safe to share between threads.
class CompileCache {
public:
    /// Adds to `compiles` the sources that it had to compile.
    const Compiled& get(std::span<const ShaderSource> sources, Depth depth, std::size_t& compiles);

private:
    struct Entry {
        std::once_flag is_compiled;
        Compiled result;
    };

    std::mutex mutex_;
    std::unordered_map<Hash, Entry> entries_;
};

}  // namespace shv::tool
