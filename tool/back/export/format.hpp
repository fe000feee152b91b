#pragma once

#include "glsl/version.hpp"

namespace shv::tool {

/// What variants are exported as.
struct ExportFormat {
    enum class Kind : std::uint8_t { glsl, spirv_opengl, spirv_vulkan, dialect };

    std::string name = "glsl";
    Kind kind = Kind::glsl;
    Version dialect{};

    [[nodiscard]] bool is_spirv() const { return kind == Kind::spirv_opengl || kind == Kind::spirv_vulkan; }
    /// Whether a stage file may have a JSON file beside it.
    [[nodiscard]] bool has_reflection() const { return kind == Kind::spirv_vulkan || kind == Kind::dialect; }
    [[nodiscard]] bool has_initializers() const {
        return kind == Kind::dialect ? dialect.at_least(120, 1000) : kind != Kind::spirv_vulkan;
    }

    static std::optional<ExportFormat> named(const std::string& name) {
        if (name == "glsl") return ExportFormat();
        if (name == "spirv-opengl") return ExportFormat{name, Kind::spirv_opengl};
        if (name == "spirv-vulkan") return ExportFormat{name, Kind::spirv_vulkan};
        const std::optional<Version> version = parse_version(name);
        return version ? std::optional(ExportFormat{name, Kind::dialect, *version}) : std::nullopt;
    }
};

}  // namespace shv::tool
