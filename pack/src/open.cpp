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

template <class Record>
void place(Records<Record>& records, std::span<const std::byte> bytes, std::uint64_t& offset, std::uint32_t count) {
    if (offset <= bytes.size()) records = {bytes.data() + offset, count};
    offset += std::uint64_t{count} * sizeof(Record);
}

}  // namespace

std::uint64_t checksum(std::span<const std::byte> pack) {
    return XXH3_64bits(pack.data() + checksummed_from, pack.size() - checksummed_from);
}

std::string Reader::open(std::span<const std::byte> bytes) {
    *this = {};
    Reader opened;
    Header& header = opened.header_;
    if (bytes.size() < sizeof header) return "this is too short to be a shader pack";
    std::memcpy(static_cast<void*>(&header), bytes.data(), sizeof header);
    if (header.magic != magic) return "this is not a shader pack";
    if (header.version != format_version) {
        return "the pack has format " + std::to_string(header.version) +
               ", and this version of shadervariants reads format " + std::to_string(format_version) +
               "; build it again";
    }
    std::uint64_t size = sizeof header;
    std::size_t index = 0;
    std::apply([&](auto&... records) { (place(records, bytes, size, header.counts[index++]), ...); }, opened.sections_);
    if (size != bytes.size()) {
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
