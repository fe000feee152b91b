#include <algorithm>
#include <cstddef>

#include <xxhash.h>

#include "shv/pack_reader.hpp"

namespace shv::pack {
namespace {

static_assert(offsetof(Header, interface_id) == checksummed_from);

/// Whether every index in a record lies inside its section.
class Bounds {
public:
    explicit Bounds(const Reader& reader) : reader_(reader) {}

    template <class Record>
    [[nodiscard]] bool links(Record record) const {
        return std::apply([&](const auto&... fields) { return (ok(fields) && ...); }, record.links());
    }

    template <class Record>
    [[nodiscard]] bool section(Records<Record> records) const {
        for (const Record record : records) {
            if (!links(record) || !numbers(record)) return false;
        }
        return true;
    }
    [[nodiscard]] static bool section(Records<char> /*any bytes will do*/) { return true; }
    [[nodiscard]] static bool section(Records<Node> nodes) {
        for (std::uint32_t i = 0; i < nodes.size(); ++i) {
            const Node node = nodes[i];
            if (node.bit >= 64 || node.off.node >= i + 2 || node.on.node >= i + 2) return false;
        }
        return true;
    }

private:
    template <class Record>
    [[nodiscard]] bool ok(Range<Record> r) const {
        return std::uint64_t{r.first} + r.count <= reader_.all<Record>().size();
    }
    [[nodiscard]] bool ok(String s) const { return ok(Range<char>{s.offset, s.size}); }
    [[nodiscard]] bool ok(When w) const { return w.node < reader_.all<Node>().size() + 2; }

    template <class Record>
    [[nodiscard]] static bool numbers(const Record& /*has only links*/) {
        return true;
    }
    [[nodiscard]] static bool numbers(const StageText& r) { return r.stage <= Stage::compute; }
    [[nodiscard]] static bool numbers(const Requirement& r) { return r.form <= Form::bound; }
    [[nodiscard]] static bool numbers(const Program& r) { return r.editions.count > 0; }
    [[nodiscard]] static bool numbers(const Effect& r) {
        return r.bit < 64 && r.width >= 1 && r.width <= 8 && r.bit + r.width <= 64 && r.values.count <= 1U << r.width &&
               r.mode <= Mode::dynamic;
    }
    [[nodiscard]] bool numbers(const Fragment& r) const {
        return r.file == none || r.file < reader_.all<File>().size();
    }
    [[nodiscard]] bool numbers(const Uniform& r) const {
        return r.name < reader_.all<UniformName>().size() && r.array_size >= 1 && r.array_size <= most_array_size &&
               (r.effect_bit == none || r.effect_bit < 64);
    }

    const Reader& reader_;
};

/// Format 2 does not store these.
constexpr std::array<std::uint32_t, 20> format_2_record_sizes{12, 12, 36, 12, 16, 8, 8,  24,  20, 20,
                                                              44, 44, 8,  36, 40, 8, 24, 148, 16, 1};

/// Takes an object from `offset` on. Past the end of the bytes it is zero, and the offset goes on all the same.
template <class T>
T take(std::span<const std::byte> bytes, std::uint64_t& offset) {
    T value{};
    if (offset + sizeof value <= bytes.size())
        std::memcpy(static_cast<void*>(&value), bytes.data() + offset, sizeof value);
    offset += sizeof value;
    return value;
}

}  // namespace

std::uint64_t checksum(std::span<const std::byte> pack) {
    return XXH3_64bits(pack.data() + checksummed_from, pack.size() - checksummed_from);
}

std::uint64_t Reader::place_sections(std::span<const std::byte> bytes) {
    std::uint64_t offset = sizeof header_;
    const bool has_record_sizes = header_.version > 2;
    const std::size_t stored = has_record_sizes ? take<std::uint32_t>(bytes, offset) : format_2_record_sizes.size();
    std::vector<SectionSize> sizes;
    while (sizes.size() < stored && offset <= bytes.size()) {
        sizes.push_back(has_record_sizes
                            ? take<SectionSize>(bytes, offset)
                            : SectionSize{take<std::uint32_t>(bytes, offset), format_2_record_sizes[sizes.size()]});
    }
    sizes.resize(std::max(sizes.size(), section_count));

    auto size = sizes.begin();
    const auto place = [&]<class Record>(Records<Record>& records) {
        // Records of no size would cost nothing to store, and any time to check.
        size->record_size = std::max(size->record_size, 1U);
        if (offset <= bytes.size()) {
            records = {bytes.data() + offset, *size};
            offset += std::uint64_t{size->count} * size->record_size;
        }
        ++size;
    };
    std::apply([&](auto&... records) { (place(records), ...); }, sections_);
    for (Records<char> unknown; size != sizes.end();) place(unknown);
    return offset;
}

std::string Reader::open(std::span<const std::byte> bytes) {
    *this = {};
    Reader opened;
    Header& header = opened.header_;
    if (bytes.size() < sizeof header) return "this is too short to be a shader pack";
    std::memcpy(static_cast<void*>(&header), bytes.data(), sizeof header);
    if (header.magic != magic) return "this is not a shader pack";
    if (header.version < oldest_format_version || header.version > format_version) {
        return "the pack has format " + std::to_string(header.version) +
               ", and this version of shadervariants reads formats " + std::to_string(oldest_format_version) + " to " +
               std::to_string(format_version) + "; build it again";
    }
    if (const std::uint64_t size = opened.place_sections(bytes); size != bytes.size()) {
        return "the pack is damaged: it has " + std::to_string(bytes.size()) + " bytes instead of " +
               std::to_string(size);
    }
    if (checksum(bytes) != *header.checksum) return "the pack is damaged: its checksum is wrong";

    const Bounds bounds(opened);
    const bool sound = std::apply([&](auto... records) { return (bounds.section(records) && ...); }, opened.sections_);
    if (!sound || !bounds.links(header)) return "the pack is malformed: an index in it is out of range";
    *this = opened;
    return {};
}

}  // namespace shv::pack
