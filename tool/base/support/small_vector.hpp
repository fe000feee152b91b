#pragma once

#include <array>
#include <cstddef>
#include <vector>

namespace shv::tool {

/// A vector that needs no allocation for its first few elements.
template <class T, std::size_t Inline>
class SmallVector {
public:
    void push_back(const T& value) {
        if (spilled_.empty() && size_ < Inline) {
            local_[size_++] = value;
            return;
        }
        if (spilled_.empty()) {
            spilled_.reserve(4 * Inline);
            spilled_.assign(local_.begin(), local_.end());
            size_ = 0;
        }
        spilled_.push_back(value);
    }

    void truncate(std::size_t size) {
        if (spilled_.empty()) {
            size_ = size;
        } else {
            spilled_.resize(size);
        }
    }

    [[nodiscard]] std::size_t size() const { return size_ + spilled_.size(); }
    [[nodiscard]] bool empty() const { return size() == 0; }
    [[nodiscard]] T* begin() { return spilled_.empty() ? local_.data() : spilled_.data(); }
    [[nodiscard]] const T* begin() const { return spilled_.empty() ? local_.data() : spilled_.data(); }
    [[nodiscard]] T* end() { return begin() + size(); }
    [[nodiscard]] const T* end() const { return begin() + size(); }
    T& operator[](std::size_t index) { return begin()[index]; }
    const T& operator[](std::size_t index) const { return begin()[index]; }

private:
    std::array<T, Inline> local_{};
    std::size_t size_ = 0;  // of local_; 0 once spilled
    std::vector<T> spilled_;
};

}  // namespace shv::tool
