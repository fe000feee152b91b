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

    template <class... Fields>
    [[nodiscard]] bool all(const Fields&... fields) const {
        return (ok(fields) && ...);
    }

    template <class Record>
    [[nodiscard]] bool section(Records<Record> records) const {
        for (const Record record : records) {
            if (!ok(record)) return false;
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
    [[nodiscard]] bool ok(const EffectValue& r) const { return ok(r.text); }
    [[nodiscard]] bool ok(const Rule& r) const { return all(r.text, r.holds); }
    [[nodiscard]] bool ok(const File& r) const { return ok(r.path); }
    [[nodiscard]] bool ok(const UniformName& r) const { return ok(r.text); }
    [[nodiscard]] bool ok(const Member& r) const { return all(r.when, r.name, r.type); }
    [[nodiscard]] bool ok(const BlockSize& r) const { return ok(r.when); }
    [[nodiscard]] bool ok(const Block& r) const { return all(r.when, r.name, r.sizes, r.members); }
    [[nodiscard]] bool ok(const Port& r) const { return all(r.when, r.name, r.type); }
    [[nodiscard]] bool ok(const StageText& r) const { return r.stage <= Stage::compute && ok(r.fragments); }
    [[nodiscard]] bool ok(const Requirement& r) const { return r.form <= Form::bound && all(r.when, r.extensions); }
    [[nodiscard]] bool ok(const Effect& r) const {
        return r.bit < 64 && r.width >= 1 && r.width <= 8 && r.bit + r.width <= 64 && r.values.count <= 1U << r.width &&
               all(r.name, r.values);
    }
    [[nodiscard]] bool ok(const Fragment& r) const {
        return (r.file == none || r.file < reader_.all<File>().size()) && all(r.when, r.text);
    }
    [[nodiscard]] bool ok(const Uniform& r) const {
        return r.name < reader_.all<UniformName>().size() && r.array_size >= 1 && r.array_size <= most_array_size &&
               all(r.when, r.type);
    }
    [[nodiscard]] bool ok(const Program& r) const {
        return all(r.name, r.legal, r.stages, r.requirements, r.uniforms, r.blocks, r.attributes, r.outputs);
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
               ", and this version of shadervariants reads format " + std::to_string(format_version);
    }
    std::uint64_t size = sizeof header;
    std::size_t index = 0;
    std::apply([&](auto&... records) { (place(records, bytes, size, header.counts[index++]), ...); }, opened.sections_);
    if (size != bytes.size()) {
        return "the pack is damaged: it has " + std::to_string(bytes.size()) + " bytes instead of " +
               std::to_string(size);
    }
    if (checksum(bytes) != std::bit_cast<std::uint64_t>(header.checksum))
        return "the pack is damaged: its checksum is wrong";

    const Bounds bounds(opened);
    const bool sound = std::apply([&](auto... records) { return (bounds.section(records) && ...); }, opened.sections_);
    if (!sound || !bounds.all(header.name)) return "the pack is malformed: an index in it is out of range";
    *this = opened;
    return {};
}

}  // namespace shv::pack
