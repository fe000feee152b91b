#pragma once

#include <algorithm>
#include <cstdint>
#include <exception>
#include <optional>
#include <stdexcept>
#include <string>
#include <vector>

namespace shv::tool {

enum class Severity : std::uint8_t { warning, error };

/// A place in one of the user's files. Lines and columns count from 1; 0 means the whole file.
struct Place {
    std::string file;
    unsigned line = 0;
    unsigned column = 0;
    unsigned width = 1;
    std::string source_line;
    unsigned skipped = 0;  ///< bytes of a very long line that come before `source_line`
};

struct Note {
    Place place;
    std::string message;
};

/// The variants that a diagnostic is about.
struct Reach {
    std::string program;
    std::string when = "1";
    std::string example;
    std::uint64_t variants = 0;
    std::uint64_t total = 0;
    bool complete = true;  ///< false when more variants may fail than `when` and `variants` say
    std::string target{};
    std::string rule{};  ///< on a program's last error: excludes exactly the variants that have any
};

/// Text to put in place of that from a diagnostic's place up to, and not including, another.
struct Fix {
    unsigned end_line = 0;
    unsigned end_column = 0;
    std::string text;
};

struct Diagnostic {
    Severity severity = Severity::error;
    Place place;
    std::string message;
    std::vector<Note> notes;
    Reach reach;
    bool is_said_once = false;  ///< however many programs have it
    std::optional<Fix> fix{};
};

using Diagnostics = std::vector<Diagnostic>;

inline Diagnostic error_at(Place place, std::string message) {
    return {Severity::error, std::move(place), std::move(message), {}, {}};
}

inline Diagnostic warning_at(Place place, std::string message) {
    return {Severity::warning, std::move(place), std::move(message), {}, {}};
}

inline Place whole_file(std::string file) { return {std::move(file), 0, 0, 1, {}}; }

inline bool same_report(const Diagnostic& a, const Diagnostic& b) {
    return a.place.line == b.place.line && a.place.column == b.place.column && a.severity == b.severity &&
           a.message == b.message && a.place.file == b.place.file;
}

inline bool has_errors(const Diagnostics& diagnostics) {
    return std::ranges::any_of(diagnostics, [](const Diagnostic& d) { return d.severity == Severity::error; });
}

/// A mistake of the tool's, and not of the shader's.
struct InternalError : std::runtime_error {
    explicit InternalError(const std::string& what)
        : std::runtime_error("internal error in shadervariants, not in your shader: " + what) {}
};

/// A fault in the input after which there is nothing to go on with.
struct Fatal : std::exception {
    explicit Fatal(Diagnostic cause) : diagnostic(std::move(cause)) {}
    Fatal(Place place, std::string message) : diagnostic(error_at(std::move(place), std::move(message))) {}
    [[nodiscard]] const char* what() const noexcept override { return diagnostic.message.c_str(); }

    Diagnostic diagnostic;
};

}  // namespace shv::tool
