#include "emit/manifest.hpp"

#include <set>

#include "support/json.hpp"

namespace shv::tool {
namespace {

using Descriptions = std::unordered_map<std::uint32_t, std::string_view>;

/// Writes a program's records: those of one variant, or all of them with their conditions.
class InterfaceJson {
public:
    InterfaceJson(const pack::Reader& reader, std::uint64_t mask) : reader_(reader), mask_(mask) {}
    InterfaceJson(const pack::Reader& reader, const Descriptions& descriptions)
        : reader_(reader), descriptions_(&descriptions) {}

    void add_to(Json& json, const pack::Program& program) const {
        json["uniforms"] = list(program.uniforms);
        json["blocks"] = list(program.blocks);
        json["attributes"] = list(program.attributes);
        json["outputs"] = list(program.outputs);
    }

private:
    static Json object() {
        constexpr std::size_t most_fields = 10;
        Json json = Json::object();
        json.get_ref<Json::object_t&>().reserve(most_fields);
        return json;
    }

    template <class Record>
    [[nodiscard]] Json list(pack::Range<Record> range) const {
        Json entries = Json::array();
        for (const Record record : reader_[range]) {
            if (descriptions_ == nullptr && !reader_.holds(record.when, mask_)) continue;
            Json json = object();
            describe(record, json);
            if constexpr (requires { record.flags; }) {
                if ((record.flags & pack::depends_on_driver) != 0) json["depends_on_driver"] = true;
            }
            if (descriptions_ != nullptr) {
                const std::string_view text = descriptions_->at(record.when.node);
                json["when"] = text.empty() ? Json() : Json(text);
                json["node"] = record.when.node;
            }
            entries.push_back(std::move(json));
        }
        return entries;
    }

    template <class Record>
    void describe_value(std::string_view name, const Record& record, Json& json) const {
        json["name"] = name;
        json["type"] = reader_[record.type];
        json["array_size"] = record.array_size;
    }

    void describe(const pack::Uniform& uniform, Json& json) const {
        describe_value(reader_.uniform_name(uniform.name), uniform, json);
        json["location"] = static_cast<std::int32_t>(uniform.location);
        if (uniform.unit != pack::none)
            json[reader_[uniform.type] == "atomic_uint" ? "binding" : "unit"] = uniform.unit;
    }

    void describe(const pack::Port& port, Json& json) const {
        describe_value(reader_[port.name], port, json);
        json["location"] = static_cast<std::int32_t>(port.location);
    }

    void describe(const pack::Member& member, Json& json) const {
        describe_value(reader_[member.name], member, json);
        json["offset"] = member.offset;
        if (member.array_stride != 0) json["array_stride"] = member.array_stride;
        if (member.matrix_stride != 0) json["matrix_stride"] = member.matrix_stride;
        if (member.top_level_stride != 0) json["top_level_stride"] = member.top_level_stride;
        if ((member.flags & pack::is_row_major) != 0) json["row_major"] = true;
    }

    static void describe(const pack::BlockSize& size, Json& json) { json["size"] = size.bytes; }

    void describe(const pack::Block& block, Json& json) const {
        json["name"] = reader_[block.name];
        json["kind"] = (block.flags & pack::is_storage) != 0 ? "storage" : "uniform";
        json["binding"] = block.binding;
        if (descriptions_ != nullptr) {
            json["sizes"] = list(block.sizes);
        } else {
            json["size"] = reader_.size_of(block, mask_);
        }
        json["members"] = list(block.members);
    }

    const pack::Reader& reader_;
    std::uint64_t mask_ = 0;
    const Descriptions* descriptions_ = nullptr;
};

Json effect_json(const Effect& effect) {
    Json json{{"name", effect.name}, {"bit", effect.bit}, {"width", effect.width}, {"defines", effect.macros}};
    for (std::size_t i = 0; i < effect.values.size() && !effect.is_switch; ++i) {
        json["values"].push_back(effect.values[i] ? Json(*effect.values[i]) : Json());
    }
    return json;
}

}  // namespace

std::string manifest_json(const Project& project, std::span<const BuiltProgram* const> programs,
                          const WrittenPack& written, const pack::Reader& reader) {
    Json json{{"generator", "shadervariants"},
              {"format", 1},
              {"name", project.name},
              {"pack_checksum", hexadecimal(std::bit_cast<std::uint64_t>(reader.header().checksum))},
              {"interface_id", reader.header().interface_id},
              {"effects", Json::array()},
              {"rules", Json::array()},
              {"programs", Json::array()},
              {"nodes", Json::array({false, true})}};
    for (const Effect& effect : project.effects) json["effects"].push_back(effect_json(effect));
    for (const pack::Rule rule : reader.all<pack::Rule>())
        json["rules"].push_back({{"when", reader[rule.text]}, {"node", rule.holds.node}});
    for (std::uint32_t i = 0; i < programs.size(); ++i) {
        const pack::Program program = reader.all<pack::Program>()[i];
        Json entry{{"name", reader[program.name]},
                   {"stages", Json::array()},
                   {"effects", Json::array()},
                   {"variants", programs[i]->variants},
                   {"legal", program.legal.node}};
        for (const pack::StageText stage : reader[program.stages])
            entry["stages"].push_back(pack::name_of(stage.stage));
        for (const Effect& effect : project.effects) {
            if ((effect.mask() & program.mask()) != 0) entry["effects"].push_back(effect.name);
        }
        InterfaceJson(reader, written.descriptions[i]).add_to(entry, program);
        json["programs"].push_back(std::move(entry));
    }
    Json& nodes = json["nodes"];
    for (const pack::Node node : reader.all<pack::Node>())
        nodes.push_back(Json::array_t{node.bit, node.off.node, node.on.node});
    return to_text(json);
}

std::string variant_json(const pack::Reader& reader, const pack::Program& program, std::uint64_t mask) {
    Json json;
    InterfaceJson(reader, mask).add_to(json, program);
    return to_text(json);
}

}  // namespace shv::tool
