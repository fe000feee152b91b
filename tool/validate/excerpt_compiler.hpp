#pragma once

#include <mutex>
#include <span>

#include "compiler/compiler.hpp"
#include "validate/excerpts.hpp"
#include "validate/subject.hpp"

namespace shv::tool {

/// Compiles excerpts of a program's stages.
///
/// glslang reserves the built-in functions of extensions even where they are not enabled, and drivers do not. When a
/// shader's own name runs into one, glslang is shown the text again with that name changed.
class ExcerptCompiler {
public:
    struct Part {
        std::size_t stage;
        Excerpt excerpt;
        std::string_view ending;
    };

    explicit ExcerptCompiler(std::span<const Module> stages);

    Verdict compile(const Part& part, const Variant& variant) { return run({&part, 1}, variant, false, nullptr); }
    Verdict link(std::span<const Part> parts, const Variant& variant, std::vector<Spirv>* modules = nullptr) {
        return run(parts, variant, true, modules);
    }

    [[nodiscard]] std::span<const Module> stages() const { return stages_; }

    /// A name as the shader has it.
    static std::string_view original_name(std::string_view compiled);

private:
    Verdict run(std::span<const Part> parts, const Variant& variant, bool link, std::vector<Spirv>* modules);
    [[nodiscard]] ShaderSource source_of(const Part& part, const Variant& variant,
                                         std::span<const std::string> renamed) const;
    [[nodiscard]] bool is_free_name(std::string_view name, std::size_t stage, const Variant& variant) const;

    std::span<const Module> stages_;
    std::mutex mutex_;
    std::vector<std::string> clashing_names_;
};

}  // namespace shv::tool
