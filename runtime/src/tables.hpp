// Two hash tables for the paths that run on every draw, where a look-up must take a few nanoseconds.
#pragma once

#include <cstdint>

#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <xxhash.h>

namespace shv::detail {

/// A `T` that is false stands for no entry.
template <class T>
class MaskTable {
public:
    [[nodiscard]] const T& find(std::uint64_t mask) const { return cells_[position(mask)].value; }

    void add(std::uint64_t mask, T value) {
        if (4 * ++size_ > cells_.size()) {
            wrap_ = 4 * cells_.size() - 1;
            for (const Cell& cell : std::exchange(cells_, std::vector<Cell>(wrap_ + 1))) {
                if (cell.value) cells_[position(cell.mask)] = cell;
            }
        }
        cells_[position(mask)] = {mask, value};
    }

    template <class Visit>
    void for_each(const Visit& visit) const {
        for (const Cell& cell : cells_) {
            if (cell.value) visit(cell.mask, *cell.value);
        }
    }

private:
    struct Cell {
        std::uint64_t mask = 0;
        T value{};
    };

    [[nodiscard]] std::size_t position(std::uint64_t mask) const {
        auto at = static_cast<std::size_t>((mask ^ mask >> 32) * 0x9E3779B97F4A7C15ULL >> 32) & wrap_;
        while (cells_[at].mask != mask && cells_[at].value) at = (at + 1) & wrap_;
        return at;
    }

    std::vector<Cell> cells_{16};
    std::size_t wrap_ = cells_.size() - 1;
    std::size_t size_ = 0;
};

/// Numbers names in the order in which they are added.
class NameTable {
public:
    static constexpr std::uint32_t none = ~std::uint32_t{0};

    [[nodiscard]] std::uint32_t find(std::string_view name) const { return cells_[position(name)]; }
    [[nodiscard]] std::uint32_t size() const { return static_cast<std::uint32_t>(names_.size()); }
    const std::string& operator[](std::uint32_t index) const { return names_[index]; }

    std::uint32_t add(std::string_view name) {
        if (const std::uint32_t known = find(name); known != none) return known;
        names_.emplace_back(name);
        const bool grows = 4 * names_.size() > cells_.size();
        if (grows) cells_.assign(4 * cells_.size(), none);
        for (std::uint32_t index = grows ? 0 : size() - 1; index < size(); ++index)
            cells_[position(names_[index])] = index;
        return size() - 1;
    }

private:
    [[nodiscard]] std::size_t position(std::string_view name) const {
        const std::size_t wrap = cells_.size() - 1;
        auto at = static_cast<std::size_t>(XXH3_64bits(name.data(), name.size())) & wrap;
        while (cells_[at] != none && names_[cells_[at]] != name) at = (at + 1) & wrap;
        return at;
    }

    std::vector<std::string> names_;
    std::vector<std::uint32_t> cells_ = std::vector<std::uint32_t>(64, none);
};

}  // namespace shv::detail
