#include "front/preprocess/sources.hpp"

#include <algorithm>

#include "base/support/snapshot.hpp"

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

Sources::Sources() : files_(std::make_shared<Snapshot>()) {}

const SourceFile* Sources::open(const fs::path& path) {
    const std::string* bytes = files_->find(path);
    if (bytes == nullptr) return nullptr;
    const std::lock_guard lock(mutex_);
    std::unique_ptr<SourceFile>& file = by_file_[bytes];
    if (!file) file = std::make_unique<SourceFile>(std::string(as_text(*bytes, path)), names_);
    return file.get();
}

const SourceFile* Sources::adopt(std::string_view text) {
    const std::lock_guard lock(mutex_);
    if (const auto known = by_text_.find(text); known != by_text_.end()) return known->second.get();
    auto file = std::make_unique<SourceFile>(std::string(text), names_);
    const std::string_view kept = file->text();
    return by_text_.emplace(kept, std::move(file)).first->second.get();
}

}  // namespace shv::tool
