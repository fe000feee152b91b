#include "glsl/names.hpp"

#include <algorithm>

namespace shv::tool {

Names::Names() : table_(4096) {}

const Name* Names::intern(std::string_view text, TokenKind kind) { return Batch(*this).intern(text, kind); }

std::size_t Names::slot(std::string_view text, Hash hash, TokenKind kind) const {
    const std::size_t wrap = table_.size() - 1;
    std::size_t at = hash & wrap;
    while (table_[at] != nullptr && (table_[at]->hash != hash || table_[at]->kind != kind || !table_[at]->is(text))) {
        at = (at + 1) & wrap;
    }
    return at;
}

const Name* Names::Batch::intern(std::string_view text, TokenKind kind) {
    const Hash hash = hash_text(text);
    const Name*& slot = names_.table_[names_.slot(text, hash, kind)];
    if (slot != nullptr) return slot;

    auto* copy = static_cast<char*>(names_.storage_.allocate(text.size() + 1, 1));
    std::ranges::copy(text, copy);
    names_.names_.push_back({{copy, text.size()}, hash, static_cast<std::uint32_t>(names_.names_.size()), kind});
    slot = &names_.names_.back();
    if (names_.names_.size() * 2 > names_.table_.size()) {
        names_.table_.assign(names_.table_.size() * 4, nullptr);
        for (const Name& name : names_.names_) names_.table_[names_.slot(name.text, name.hash, name.kind)] = &name;
    }
    return &names_.names_.back();
}

}  // namespace shv::tool
