#pragma once

#include <chrono>
#include <cstdio>
#include <mutex>
#include <string_view>

#include "base/diagnostics/format.hpp"
#include "base/support/text.hpp"

namespace shv::tool {

/// From here on only `standard_output()` leads to standard output, and what libraries print there is dropped. glslang
/// prints pages with printf when it fails to set itself up for a shader, which would ruin JSON.
void reserve_standard_output();
std::FILE* standard_output();

void print(std::FILE* stream, std::string_view text);

/// JSON goes to standard output. The other formats go to standard error, in colour if that is a terminal.
void print_diagnostics(const Diagnostics& diagnostics, ErrorFormat format = ErrorFormat::gcc);

class Stopwatch {
public:
    /// Such as "29 ms".
    [[nodiscard]] std::string elapsed() const {
        return concat(
            std::chrono::duration_cast<std::chrono::milliseconds>(std::chrono::steady_clock::now() - start_).count(),
            " ms");
    }

private:
    std::chrono::steady_clock::time_point start_ = std::chrono::steady_clock::now();
};

/// Appears on a terminal once the work has taken half a second. May be told of progress from any thread.
class ProgressBar {
public:
    ProgressBar(std::string_view unit, bool is_hidden) : unit_(unit), is_hidden_(is_hidden) {}
    ProgressBar(const ProgressBar&) = delete;
    ProgressBar& operator=(const ProgressBar&) = delete;
    ~ProgressBar() { clear(); }

    void add(std::size_t planned, std::size_t done);
    void clear();

private:
    std::string_view unit_;
    bool is_hidden_;
    std::mutex mutex_;
    std::chrono::steady_clock::time_point next_draw_ =
        std::chrono::steady_clock::now() + std::chrono::milliseconds(500);
    std::size_t planned_ = 0;
    std::size_t done_ = 0;
    bool shown_ = false;
};

}  // namespace shv::tool
