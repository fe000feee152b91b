#include "source/sources.hpp"

#include <algorithm>

namespace shv::tool {

SourceFile::SourceFile(std::string text, Names& names)
    : text_(std::move(text)), hash_(hash_text(text_)), names_(names) {
    line_starts_.push_back(0);
    for (std::uint32_t at = 0; at < text_.size(); ++at) {
        if (text_[at] == '\n' || (text_[at] == '\r' && text_[at + 1] != '\n')) line_starts_.push_back(at + 1);
    }
}

const Lexed& SourceFile::lexed() const {
    std::call_once(is_lexed_, [&] { lexed_ = lex(text_, names_); });
    return lexed_;
}

unsigned SourceFile::line_of(std::uint32_t offset) const {
    return static_cast<unsigned>(std::ranges::upper_bound(line_starts_, offset) - line_starts_.begin());
}

std::string_view SourceFile::line_text(unsigned line) const {
    const std::size_t start = line_starts_[line - 1];
    const std::size_t end = line < line_starts_.size() ? line_starts_[line] : text_.size();
    const std::string_view text = std::string_view(text_).substr(start, end - start);
    return text.substr(0, text.find_last_not_of("\r\n") + 1);
}

Place SourceFile::place(std::string path, std::uint32_t offset, std::size_t width) const {
    const unsigned line = line_of(offset);
    const unsigned before = offset - line_starts_[line - 1];
    constexpr unsigned margin = 200;
    const unsigned skipped = before - std::min(before, margin);
    const std::string_view whole = line_text(line);
    const std::string_view around = whole.substr(std::min<std::size_t>(skipped, whole.size()), std::size_t{2} * margin);
    return {std::move(path), line, before + 1, static_cast<unsigned>(width), std::string(around), skipped};
}

const SourceFile* Sources::open(const fs::path& path) {
    const std::lock_guard lock(mutex_);
    if (const auto known = by_spelling_.find(path.string()); known != by_spelling_.end()) return known->second;

    const SourceFile* file = nullptr;
    std::error_code missing;
    const fs::file_status link_status = fs::symlink_status(path, missing);
    if (fs::is_regular_file(fs::is_symlink(link_status) ? fs::status(path, missing) : link_status)) {
        std::unique_ptr<SourceFile>& loaded = by_real_path_[real_path(path, link_status).string()];
        if (!loaded) loaded = std::make_unique<SourceFile>(read_text(path), names_);
        file = loaded.get();
    }
    return by_spelling_[path.string()] = file;
}

const SourceFile* Sources::adopt(std::string_view text) {
    const std::lock_guard lock(mutex_);
    if (const auto known = by_text_.find(text); known != by_text_.end()) return known->second.get();
    auto file = std::make_unique<SourceFile>(std::string(text), names_);
    const std::string_view kept = file->text();
    return by_text_.emplace(kept, std::move(file)).first->second.get();
}

// Resolving each folder once saves a system call for every part of every path.
fs::path Sources::real_path(const fs::path& path, fs::file_status link_status) {
    if (fs::is_symlink(link_status)) return fs::canonical(path);
    const fs::path folder = path.has_parent_path() ? path.parent_path() : ".";
    fs::path& real = real_folders_[folder.string()];
    if (real.empty()) real = fs::canonical(folder);
    return real / path.filename();
}

std::vector<fs::path> Sources::files() {
    const std::lock_guard lock(mutex_);
    std::vector<fs::path> paths;
    paths.reserve(by_real_path_.size());
    for (const auto& entry : by_real_path_) paths.emplace_back(entry.first);
    return paths;
}

}  // namespace shv::tool
