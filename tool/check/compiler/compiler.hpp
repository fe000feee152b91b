// Every call of glslang. All of it may be used from several threads at once.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "front/preprocess/stage_text.hpp"

namespace shv::tool {

struct ShaderSource {
    Stage stage;
    Version version;
    std::string text;
    /// glslang wants bodies only for the functions that `main` reaches. This asks for all that are called, and is slow.
    bool check_all_calls = false;
    std::string preamble{};  ///< macros that only glslang sees
};

/// The first error. glslang stops there.
struct CompileError {
    std::optional<std::size_t> shader;  ///< which of the sources; empty for an error between stages
    unsigned line = 0;                  ///< 0 for an error in linking
    std::string subject;                ///< the name or operator that it is about, if any
    std::string message;
};

/// The message, followed by the line of `text` that it is about.
std::string with_its_line(const CompileError& error, std::string_view text);

using Spirv = std::vector<std::uint32_t>;

/// Builds glslang's tables for a version, which costs as much as several compiles.
void prepare_compiler(Version version);

std::optional<CompileError> compile(const ShaderSource& source);

/// With `modules`, also gives each stage as SPIR-V that is fit only for reflection.
std::optional<CompileError> compile_and_link(std::span<const ShaderSource> sources,
                                             std::vector<Spirv>* modules = nullptr);

/// For a driver. It has only the locations and bindings that the text gives. Vulkan gathers loose uniforms in a block.
std::optional<CompileError> compile_to_spirv(const ShaderSource& source, bool for_vulkan, Spirv& module);

std::string compiler_version();

}  // namespace shv::tool
