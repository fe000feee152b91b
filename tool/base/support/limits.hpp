// Limits on input, all far above real use. docs/validation.md lists them for users.
#pragma once

#include <cstddef>
#include <stdexcept>
#include <string_view>

#include "base/support/text.hpp"

namespace shv::tool {
namespace limits {

constexpr std::size_t file_bytes = std::size_t{16} << 20;
constexpr std::size_t include_depth = 64;
constexpr std::size_t nesting = 256;
constexpr std::size_t stage_tokens = 4'000'000;
constexpr std::size_t operators_in_expression = 4096;
constexpr std::size_t stage_checks = 3'000'000;
constexpr std::size_t diagram_nodes = 2'000'000;
constexpr std::size_t driver_macros = 128;
constexpr std::size_t interface_entries = 65'536;
constexpr std::size_t glsl_files = 4096;
constexpr std::size_t exported_variants = 1'000'000;
constexpr std::size_t default_compiles = 8192;
constexpr std::size_t exhaustive_compiles = std::size_t{1} << 17;

}  // namespace limits

/// Thrown without a place; the stage that was at work catches it and adds the file and line.
struct LimitExceeded : std::runtime_error {
    LimitExceeded(std::string_view what, std::size_t limit, std::string_view advice = {})
        : std::runtime_error(
              concat(what, " (the limit is ", with_commas(limit), ")", advice.empty() ? "" : "; ", advice)) {}
};

/// Counts one level of recursion for as long as it lives.
class Nesting {
public:
    Nesting(std::size_t& depth, std::string_view what) : depth_(depth) {
        if (depth_ == limits::nesting) throw LimitExceeded(concat(what, " nest too deeply"), limits::nesting);
        ++depth_;
    }
    Nesting(const Nesting&) = delete;
    Nesting& operator=(const Nesting&) = delete;
    ~Nesting() { --depth_; }

private:
    std::size_t& depth_;
};

}  // namespace shv::tool
