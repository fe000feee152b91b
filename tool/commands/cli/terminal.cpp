#include "commands/cli/terminal.hpp"

#include <fcntl.h>
#include <sys/stat.h>

#include <cstdlib>
#include <utility>

#ifdef _WIN32
#include <io.h>
#else
#include <unistd.h>
#endif

#include "base/support/text.hpp"

namespace shv::tool {
namespace {

// NOLINTBEGIN(concurrency-mt-unsafe): nothing here sets the environment
bool errors_go_to_terminal() {
    const char* kind = std::getenv("TERM");
    return isatty(fileno(stderr)) != 0 && (kind == nullptr || std::string_view(kind) != "dumb");
}

bool wants_colour() { return errors_go_to_terminal() && std::getenv("NO_COLOR") == nullptr; }
// NOLINTEND(concurrency-mt-unsafe)

#ifdef _WIN32
constexpr const char* null_device = "NUL";
#else
constexpr const char* null_device = "/dev/null";
#endif

std::FILE* reserved_output = nullptr;

}  // namespace

void reserve_standard_output() {
    if (struct stat status{}; fstat(fileno(stdout), &status) != 0)
        return;  // it is closed, so writing fails as it should
    // Opened first and kept, so that it and not the copy takes the place of a closed standard error.
    const int nowhere = open(null_device, O_WRONLY);
    reserved_output = fdopen(dup(fileno(stdout)), "w");
    if (reserved_output != nullptr) dup2(nowhere, fileno(stdout));
}

std::FILE* standard_output() { return reserved_output != nullptr ? reserved_output : stdout; }

void print(std::FILE* stream, std::string_view text) { std::fwrite(text.data(), 1, text.size(), stream); }

void print_diagnostics(const Diagnostics& diagnostics, ErrorFormat format) {
    print(format == ErrorFormat::json ? standard_output() : stderr,
          format_diagnostics(diagnostics, format, wants_colour()));
}

void ProgressBar::add(std::size_t planned, std::size_t done) {
    const std::lock_guard lock(mutex_);
    planned_ += planned;
    done_ += done;
    const auto now = std::chrono::steady_clock::now();
    if (now < next_draw_ || planned_ == 0 || is_hidden_) return;
    next_draw_ = now + std::chrono::milliseconds(100);
    if (!errors_go_to_terminal()) return;
    constexpr std::size_t width = 30;
    const std::size_t filled = width * std::min(done_, planned_) / planned_;
    print(stderr, concat("\r[", std::string(filled, '#'), std::string(width - filled, '.'), "] ", with_commas(done_),
                         " of ", counted(planned_, unit_)));
    shown_ = true;
}

void ProgressBar::clear() {
    const std::lock_guard lock(mutex_);
    if (std::exchange(shown_, false)) print(stderr, "\r\033[K");
}

}  // namespace shv::tool
