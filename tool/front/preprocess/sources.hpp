#pragma once

#include <map>
#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>
#include <vector>

#include "base/diagnostics/diagnostic.hpp"
#include "base/support/files.hpp"
#include "glsl/lexer.hpp"

namespace shv::tool {

class SourceFile {
public:
    SourceFile(std::string text, Names& names);

    [[nodiscard]] std::string_view text() const { return text_; }
    [[nodiscard]] Hash hash() const { return hash_; }
    /// Lexes it on first use, since a rebuild only hashes most files.
    [[nodiscard]] const Lexed& lexed() const;
    [[nodiscard]] unsigned line_of(std::uint32_t offset) const;
    [[nodiscard]] std::string_view line_text(unsigned line) const;
    [[nodiscard]] Place place(std::string path, std::uint32_t offset, std::size_t width) const;

private:
    std::string text_;
    Hash hash_;
    Names& names_;
    mutable std::once_flag is_lexed_;
    mutable Lexed lexed_;
    std::vector<std::uint32_t> line_starts_;
};

class Snapshot;

/// Lexes each shader file once for all programs of a build. Safe to share between threads.
class Sources {
public:
    /// Reads from disk.
    Sources();
    explicit Sources(std::shared_ptr<Snapshot> files) : files_(std::move(files)) {}

    /// Null if there is no such file. Every path to one file gives the same pointer. Throws Fatal if it is unreadable.
    const SourceFile* open(const fs::path& path);

    /// Text that is in no file. The same text gives the same pointer.
    const SourceFile* adopt(std::string_view text);

    Names& names() { return names_; }

private:
    std::shared_ptr<Snapshot> files_;
    Names names_;
    std::mutex mutex_;
    std::unordered_map<const std::string*, std::unique_ptr<SourceFile>> by_file_;
    std::unordered_map<std::string_view, std::unique_ptr<SourceFile>> by_text_;
};

/// Opens the files of one program, and remembers every path that it tried.
struct Inputs {
    Sources& sources;
    std::map<std::string, const SourceFile*> tried{};

    const SourceFile* open(const fs::path& path) {
        const SourceFile*& found = tried[path.string()];  // first, so that an unreadable file is remembered too
        return found = sources.open(path);
    }
};

}  // namespace shv::tool
