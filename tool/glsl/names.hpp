#pragma once

#include <cstdint>
#include <deque>
#include <memory_resource>
#include <mutex>
#include <string_view>
#include <vector>

#include "base/support/hash.hpp"

namespace shv::tool {

enum class TokenKind : std::uint8_t {
    identifier,
    number,
    string,
    punctuator,
    stray,       ///< a character that GLSL does not have
    line_start,  ///< stands before the first token of each line
    directive,   ///< a whole `#version`, `#extension` or `#pragma` line that goes on to the driver
};

/// A spelling, stored once, so that tokens compare by address and tables are indexed by `id`.
struct Name {
    std::string_view text;
    Hash hash;
    std::uint32_t id;  ///< depends on thread timing, so it must never reach an output or an order
    TokenKind kind;

    [[nodiscard]] bool is(std::string_view spelling) const { return text == spelling; }
    [[nodiscard]] bool is_identifier() const { return kind == TokenKind::identifier; }
};

/// Shared by all programs of a build.
class Names {
public:
    Names();

    const Name* intern(std::string_view text, TokenKind kind = TokenKind::identifier);

    /// Holds the lock, for interning a whole file.
    class Batch {
    public:
        explicit Batch(Names& names) : names_(names), lock_(names.mutex_) {}
        const Name* intern(std::string_view text, TokenKind kind);

    private:
        Names& names_;
        std::lock_guard<std::mutex> lock_;
    };

private:
    [[nodiscard]] std::size_t slot(std::string_view text, Hash hash, TokenKind kind) const;

    std::mutex mutex_;
    std::pmr::monotonic_buffer_resource storage_;
    std::deque<Name> names_;
    std::vector<const Name*> table_;
};

/// A value for each name, created on first use. References stay valid.
template <class T>
class ByName {
public:
    T& operator[](const Name* name) {
        if (name->id >= slots_.size()) slots_.resize(name->id + name->id / 2 + 1);
        T*& slot = slots_[name->id];
        if (slot == nullptr) slot = &values_.emplace_back();
        return *slot;
    }

    [[nodiscard]] T* find(const Name* name) const { return name->id < slots_.size() ? slots_[name->id] : nullptr; }

private:
    std::vector<T*> slots_;
    std::deque<T> values_;
};

}  // namespace shv::tool
