#pragma once

#include <mutex>
#include <set>
#include <span>

#include "check/compiler/compile_cache.hpp"
#include "check/validate/excerpts.hpp"
#include "check/validate/subject.hpp"

namespace shv::tool {

/// Compiles one variant's text of a program's stages, or excerpts of it.
///
/// glslang reserves the built-in functions of extensions even where they are not enabled, and drivers do not. When a
/// shader's own name runs into one, glslang is shown the text again with a macro that changes the name.
class ExcerptCompiler {
public:
    struct Part {
        std::size_t stage;
        Excerpt excerpt;
        /// `main` is an empty one of ours. If the excerpt has the shader's own, that is compiled and never called.
        bool has_empty_main = false;
    };

    ExcerptCompiler(std::span<const Module> stages, CompileCache& cache);

    /// Only a link may have several parts. `modules` is for Depth::reflect.
    Verdict run(std::span<const Part> parts, const Variant& variant, Depth depth,
                std::vector<Spirv>* modules = nullptr);

    /// The same for a whole stage as text. A failure has no token, and its message quotes the line.
    Verdict run(std::size_t stage, std::string text, const Variant& variant, Depth depth);

    [[nodiscard]] std::span<const Module> stages() const { return stages_; }

    /// A name as the shader has it.
    static std::string_view original_name(std::string_view compiled);

private:
    struct Outcome {
        Compiled compiled;
        std::size_t compiles = 0;
    };

    Outcome compile(std::vector<ShaderSource> sources, std::span<const std::size_t> stages, const Variant& variant,
                    Depth depth);
    [[nodiscard]] ShaderSource source_of(const Part& part, const Variant& variant) const;
    [[nodiscard]] bool is_free_name(std::string_view name, std::size_t stage, const Variant& variant) const;

    std::span<const Module> stages_;
    CompileCache& cache_;
    std::mutex mutex_;
    std::set<std::string> clashing_names_;
};

}  // namespace shv::tool
