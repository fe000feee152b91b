#pragma once

#include <cstddef>
#include <cstring>
#include <span>
#include <string>
#include <vector>

#include "shv/pack_format.hpp"

namespace shv::pack {

/// Records in a pack's bytes. They need not be aligned, and may be stored with fewer or more fields than Record has.
template <class Record>
class Records {
public:
    struct Iterator {
        const std::byte* at;
        std::size_t stride;

        Record operator*() const {
            Record record{};
            if (stride >= sizeof record) [[likely]] {
                std::memcpy(static_cast<void*>(&record), at, sizeof record);
            } else {
                std::memcpy(static_cast<void*>(&record), at, stride);
            }
            return record;
        }
        Iterator& operator++() {
            at += stride;
            return *this;
        }
        bool operator==(const Iterator&) const = default;
    };

    Records() = default;
    Records(const std::byte* first, SectionSize size) : first_(first), size_(size) {}

    [[nodiscard]] std::uint32_t size() const { return size_.count; }
    [[nodiscard]] Iterator begin() const { return at(0); }
    [[nodiscard]] Iterator end() const { return at(size()); }
    Record operator[](std::uint32_t index) const { return *at(index); }
    Records operator[](Range<Record> range) const { return {address(range.first), {range.count, size_.record_size}}; }
    [[nodiscard]] const std::byte* address(std::uint32_t index) const {
        return first_ + std::size_t{index} * size_.record_size;
    }

private:
    [[nodiscard]] Iterator at(std::uint32_t index) const { return {address(index), size_.record_size}; }

    const std::byte* first_ = nullptr;
    SectionSize size_;
};

struct DefineInfo {
    std::string_view name;
    std::string_view type;
    std::string usual;  ///< in GLSL
    std::optional<double> most;
};

/// Where a line of a variant's text came from; `file` is empty for a line that the tool added.
struct SourceLine {
    std::string_view file;
    std::uint32_t line = 0;
};

/// A view of a pack. It does not own the bytes, never changes, and may be shared between threads.
class Reader {
public:
    /// Checks the checksum and every index, so that nothing else here needs to. Returns why the bytes are no usable
    /// pack, or an empty string.
    [[nodiscard]] std::string open(std::span<const std::byte> bytes);

    [[nodiscard]] const Header& header() const { return header_; }

    template <class Record>
    [[nodiscard]] Records<Record> all() const {
        return std::get<Records<Record>>(sections_);
    }
    template <class Record>
    Records<Record> operator[](Range<Record> range) const {
        return all<Record>()[range];
    }
    std::string_view operator[](String text) const {
        return {reinterpret_cast<const char*>(all<char>().address(text.offset)), text.size};
    }

    [[nodiscard]] bool holds(When when, std::uint64_t mask) const;

    /// Calls `visit` with each of the records that the variant has.
    template <class Record, class Visit>
    void for_each(Range<Record> range, std::uint64_t mask, const Visit& visit) const {
        for (const Record record : (*this)[range]) {
            if (holds(record.when, mask)) visit(record);
        }
    }

    [[nodiscard]] std::optional<std::uint32_t> find_program(std::string_view name) const;
    /// A program's main edition for its first target.
    [[nodiscard]] Edition edition(std::uint32_t program) const { return (*this)[all<Program>()[program].editions][0]; }
    [[nodiscard]] std::string_view uniform_name(std::uint32_t index) const {
        return (*this)[all<UniformName>()[index].text];
    }

    [[nodiscard]] DefineInfo describe(const RuntimeDefine& define) const;

    /// Reads "5", "0x5" or "SKIN,LIGHTS=2". Returns what is wrong with it, or an empty string.
    [[nodiscard]] std::string parse_mask(Range<Effect> effects, std::string_view text, std::uint64_t& mask) const;

    /// The other way round: names, or a number where those would not read back as the same mask.
    [[nodiscard]] std::string mask_names(Range<Effect> effects, std::uint64_t mask) const;

    /// One line of a list of variants: "MASK" for every program, or "PROGRAM: MASK". A program's name may stand in
    /// quotes, with C's escapes \n, \r, \" and \\ in it.
    struct ListedVariant {
        std::uint32_t line;
        std::uint32_t program;
        std::uint64_t mask;
        std::string error;  ///< if it is not empty, the line names no variant
    };
    /// Blank lines and those that start with # are skipped. Whether a mask is legal is left to `check_mask`.
    [[nodiscard]] std::vector<ListedVariant> parse_variant_list(std::string_view text) const;

    /// A line of such a list, without its end.
    [[nodiscard]] std::string variant_line(const Edition& edition, std::uint64_t mask) const;

    /// Why the mask is no variant of the program, or an empty string. The bits that the program ignores may be
    /// anything, as long as some setting of them satisfies the rules.
    [[nodiscard]] std::string check_mask(const Edition& edition, std::uint64_t mask) const;

    /// Where drivers differ in a block's size, the largest, which suits all.
    [[nodiscard]] std::uint32_t size_of(const Block& block, std::uint64_t mask) const;

    [[nodiscard]] std::string text(const StageText& stage, std::uint64_t mask, Form form = Form::portable) const;

    /// One entry for each line of that text.
    [[nodiscard]] std::vector<SourceLine> origins(const StageText& stage, std::uint64_t mask,
                                                  Form form = Form::portable) const;

private:
    /// Returns how many bytes the pack should have.
    std::uint64_t place_sections(std::span<const std::byte> bytes);

    Header header_{};
    Sections<Records> sections_;
};

std::uint64_t checksum(std::span<const std::byte> pack);

}  // namespace shv::pack
