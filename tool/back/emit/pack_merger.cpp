#include <set>

#include "back/emit/pack_writer.hpp"

namespace shv::tool {
namespace {

using NameIndices = std::unordered_map<std::string_view, std::uint32_t>;

/// Copies records out of one pack, with all that they link to.
class Copier {
public:
    Copier(const pack::Reader& from, PackBuilder& to, const NameIndices& names)
        : from_(from), to_(to), names_(names), nodes_(from.all<pack::Node>().size()) {}

    template <class Record>
    Record copy(Record record) {
        std::apply([&](auto&... fields) { (follow(fields), ...); }, record.links());
        if constexpr (std::is_same_v<Record, pack::Uniform>) record.name = names_.at(from_.uniform_name(record.name));
        if constexpr (std::is_same_v<Record, pack::Fragment>) follow_file(record.file);
        return record;
    }

private:
    void follow(pack::String& text) {
        const auto [known, is_new] = strings_.try_emplace(std::bit_cast<std::uint64_t>(text));
        if (is_new) known->second = to_.string(from_[text]);
        text = known->second;
    }

    void follow(pack::When& when) {
        if (when.node < 2) return;
        pack::When& known = nodes_[when.node - 2];
        if (known.node == 0) {
            pack::Node node = from_.all<pack::Node>()[when.node - 2];
            follow(node.off);
            follow(node.on);
            known = to_.node(node);
        }
        when = known;
    }

    template <class Record>
    void follow(pack::Range<Record>& range) {
        const auto [known, is_new] =
            std::get<Runs<Record>>(runs_).copies.try_emplace(std::bit_cast<std::uint64_t>(range));
        pack::Range<Record>& copied = known->second;
        if (is_new) copied = to_.add_all(from_[range], [&](const Record& record) { return copy(record); });
        range = copied;
    }

    void follow_file(std::uint32_t& file) {
        if (file != pack::none) file = to_.index_of(copy(from_.all<pack::File>()[file]));
    }

    template <class Record>
    struct Runs {
        std::unordered_map<std::uint64_t, pack::Range<Record>> copies;
    };

    const pack::Reader& from_;
    PackBuilder& to_;
    const NameIndices& names_;
    std::vector<pack::When> nodes_;
    std::unordered_map<std::uint64_t, pack::String> strings_;
    pack::Sections<Runs> runs_;
};

Hash hash_effects(const pack::Reader& reader, pack::Range<pack::Effect> effects, Hash hash) {
    for (const pack::Effect effect : reader[effects]) {
        hash = mix(hash, hash_text(reader[effect.name]), effect.bit);
        for (const pack::EffectValue value : reader[effect.values]) hash = mix(hash, hash_text(reader[value.text]));
    }
    return hash;
}

}  // namespace

Pack merge_packs(const Pack& project, std::span<const PackedEdition> editions) {
    NameIndices names;
    std::set<std::pair<const std::string*, std::uint64_t>> seen;
    for (const auto& [from, edition] : editions) {
        if (!seen.emplace(&from.bytes(), std::bit_cast<std::uint64_t>(edition.uniforms)).second) continue;
        for (const pack::Uniform uniform : from.reader()[edition.uniforms])
            names[from.reader().uniform_name(uniform.name)] = 0;
    }
    std::set<std::string_view> sorted;
    for (const auto& entry : names) sorted.insert(entry.first);

    PackBuilder builder;
    pack::Header header = Copier(project.reader(), builder, names).copy(project.reader().header());
    Hash interface = hash_effects(project.reader(), project.reader().header().effects, 0);
    for (const std::string_view name : sorted) {
        names[name] = builder.index_of(pack::UniformName{builder.string(name)});
        interface = mix(interface, hash_text(name));
    }

    std::map<const std::string*, Copier> copiers;
    std::vector<pack::Edition> copied;
    for (std::size_t i = 0; i < editions.size(); ++i) {
        const auto& [from, edition] = editions[i];
        const std::string_view name = from.reader()[edition.name];
        copied.push_back(copiers.try_emplace(&from.bytes(), from.reader(), builder, names).first->second.copy(edition));
        if (from.reader().all<pack::Edition>().size() == 1) copiers.erase(&from.bytes());
        if (i + 1 < editions.size() && editions[i + 1].pack.reader()[editions[i + 1].edition.name] == name) continue;
        builder.index_of(pack::Program{copied[0].name, builder.add<pack::Edition>(copied)});
        copied.clear();
        interface = hash_effects(from.reader(), edition.effects, mix(interface, hash_text(name), 1));
    }
    header.interface_id = static_cast<std::uint32_t>(interface);
    return Pack(builder.bytes(header));
}

}  // namespace shv::tool
