#include "emit/pack_writer.hpp"

#include <cstring>
#include <deque>
#include <map>
#include <set>

#include "shv/pack_reader.hpp"

namespace shv::tool {
namespace {

template <class Record>
using Table = std::vector<Record>;

std::uint32_t word(std::int64_t number) { return static_cast<std::uint32_t>(number); }

class PackWriter {
public:
    WrittenPack write(const Project& project, std::span<const BuiltProgram* const> programs) {
        pack::Header header{pack::magic, pack::format_version, {}, 0, string(project.name), {}};
        add_effects(project);
        add_uniform_names(programs);
        const std::vector<Cond>& rules = programs[0]->space->rules();
        for (std::size_t i = 0; i < rules.size(); ++i) add(pack::Rule{string(project.rules[i].text), when(rules[i])});

        WrittenPack result;
        for (const BuiltProgram* program : programs) {
            nodes_by_id_.clear();
            add_program(*program);
            auto& descriptions = result.descriptions.emplace_back();
            for (const auto& [cond, text] : program->descriptions) descriptions[when(cond).node] = text;
        }
        header.interface_id = static_cast<std::uint32_t>(interface_);
        result.bytes = serialise(header);
        return result;
    }

private:
    template <class Record>
    Table<Record>& table() {
        return std::get<Table<Record>>(tables_);
    }

    template <class Record>
    void add(const Record& record) {
        table<Record>().push_back(record);
    }

    /// Adds a record for each of `sources`. `convert` may add records of other sections.
    template <class Sources, class Convert>
    auto add_all(const Sources& sources, const Convert& convert) {
        using Record = decltype(convert(*std::begin(sources)));
        const pack::Range<Record> range{word(std::ssize(table<Record>())), word(std::ssize(sources))};
        for (const auto& source : sources) add(convert(source));
        return range;
    }

    pack::String string(std::string_view text) {
        Table<char>& bytes = table<char>();
        const auto [known, is_new] =
            strings_.try_emplace(hash_text(text), pack::String{word(std::ssize(bytes)), word(std::ssize(text))});
        if (is_new) {
            bytes.insert(bytes.end(), text.begin(), text.end());
        } else if (std::string_view(bytes.data() + known->second.offset, known->second.size) != text) {
            strings_.erase(known);
            return string(text);
        }
        return known->second;
    }

    pack::When when(Cond cond) {
        if (cond.is_constant()) return {cond == Cond::always() ? 1U : 0U};
        if (const auto known = nodes_by_id_.find(cond.id()); known != nodes_by_id_.end()) return known->second;
        const pack::Node node{cond.variable(), when(cond.low()), when(cond.high())};
        const auto [shared, is_new] = nodes_.try_emplace({node.bit, node.off.node, node.on.node},
                                                         pack::When{word(std::ssize(table<pack::Node>()) + 2)});
        if (is_new) add(node);
        return nodes_by_id_[cond.id()] = shared->second;
    }

    std::uint32_t file(const Origins::Inclusion* inclusion) {
        if (inclusion == nullptr) return pack::none;
        const auto [known, is_new] = files_by_inclusion_.try_emplace(inclusion);
        if (!is_new) return known->second;
        const std::string path = inclusion->location.portable.lexically_normal().generic_string();
        const auto [shared, is_new_path] = files_.try_emplace(path, word(std::ssize(files_)));
        if (is_new_path) add(pack::File{string(path)});
        return known->second = shared->second;
    }

    void add_effects(const Project& project) {
        for (const Effect& effect : project.effects) {
            std::vector<std::string> values;
            for (std::size_t i = 0; i < effect.values.size() && !effect.is_switch; ++i)
                values.push_back(effect.value_name(i));
            interface_ = mix(interface_, hash_text(effect.name), effect.bit, hash_text(join(values, "\n")));
            add(pack::Effect{
                string(effect.name), effect.bit, effect.width,
                add_all(values, [&](const std::string& value) { return pack::EffectValue{string(value)}; })});
        }
    }

    void add_uniform_names(std::span<const BuiltProgram* const> programs) {
        for (const BuiltProgram* program : programs) {
            for (const Entry& uniform : program->interface.uniforms) uniform_names_[uniform.name] = 0;
        }
        for (auto& [name, index] : uniform_names_) {
            index = word(std::ssize(table<pack::UniformName>()));
            interface_ = mix(interface_, hash_text(name));
            add(pack::UniformName{string(name)});
        }
    }

    pack::Block block(const BlockEntry& entry) {
        return {when(entry.when),
                string(entry.name),
                word(entry.binding),
                entry.flags,
                add_all(entry.sizes,
                        [&](const Case<std::int64_t>& size) {
                            return pack::BlockSize{when(size.when), word(size.value)};
                        }),
                add_all(entry.members, [&](const MemberEntry& m) {
                    return pack::Member{when(m.when),          string(m.name),           string(m.type),
                                        word(m.array_size),    word(m.offset),           word(m.array_stride),
                                        word(m.matrix_stride), word(m.top_level_stride), m.flags};
                })};
    }

    void add_program(const BuiltProgram& program) {
        interface_ = mix(interface_, hash_text(program.name), 1);
        const auto port = [&](const LocatedEntry& e) {
            return pack::Port{when(e.when),       string(e.name),   string(e.type),
                              word(e.array_size), word(e.location), e.flags};
        };
        std::size_t stage = 0;
        add(pack::Program{
            string(program.name), std::bit_cast<std::array<std::uint32_t, 2>>(program.effect_bits), when(program.legal),
            add_all(program.fragments,
                    [&](const std::vector<TextFragment>& fragments) {
                        return pack::StageText{
                            program.stages[stage++].text.stage, add_all(fragments, [&](const TextFragment& f) {
                                return pack::Fragment{when(f.when), string(f.text), f.forms, file(f.file), f.line};
                            })};
                    }),
            add_all(program.requirements,
                    [&](const FormRequirement& r) {
                        return pack::Requirement{when(r.when), r.form, r.es_version, string(r.extensions)};
                    }),
            add_all(program.interface.uniforms,
                    [&](const LocatedEntry& e) {
                        return pack::Uniform{when(e.when),     uniform_names_.at(e.name),
                                             string(e.type),   word(e.array_size),
                                             word(e.location), word(e.unit),
                                             e.flags};
                    }),
            add_all(program.interface.blocks, [&](const BlockEntry& e) { return block(e); }),
            add_all(program.interface.attributes, port), add_all(program.interface.outputs, port)});
    }

    std::string serialise(pack::Header header) {
        std::string bytes(sizeof header, '\0');
        std::size_t section = 0;
        const auto append_table = [&](const auto& records) {
            header.counts[section++] = word(std::ssize(records));
            if (!records.empty())
                bytes.append(reinterpret_cast<const char*>(records.data()), std::span(records).size_bytes());
        };
        std::apply([&](const auto&... tables) { (append_table(tables), ...); }, tables_);
        std::memcpy(bytes.data(), &header, sizeof header);
        header.checksum = std::bit_cast<std::array<std::uint32_t, 2>>(pack::checksum(std::as_bytes(std::span(bytes))));
        std::memcpy(bytes.data(), &header, sizeof header);
        return bytes;
    }

    pack::Sections<Table> tables_;
    Hash interface_ = 0;
    std::unordered_map<Hash, pack::String> strings_;
    std::map<std::array<std::uint32_t, 3>, pack::When> nodes_;
    std::unordered_map<std::uint32_t, pack::When> nodes_by_id_;  // of the program at work
    std::unordered_map<std::string, std::uint32_t> files_;
    std::unordered_map<const Origins::Inclusion*, std::uint32_t> files_by_inclusion_;
    std::map<std::string_view, std::uint32_t> uniform_names_;
};

}  // namespace

WrittenPack write_pack(const Project& project, std::span<const BuiltProgram* const> programs) {
    return PackWriter().write(project, programs);
}

}  // namespace shv::tool
