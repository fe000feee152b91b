#include "back/emit/manifest.hpp"

#include <unordered_map>

#include "base/support/json.hpp"
#include "base/support/text.hpp"

namespace shv::tool {
namespace {

using Descriptions = std::unordered_map<std::uint32_t, std::string_view>;

/// Writes a program's records: those of one variant, or all of them with their conditions.
class InterfaceJson {
public:
    InterfaceJson(const pack::Reader& reader, std::uint64_t mask) : reader_(reader), mask_(mask) {}
    InterfaceJson(const pack::Reader& reader, const Descriptions& descriptions)
        : reader_(reader), descriptions_(&descriptions) {}

    void add_to(Json& json, const pack::Edition& program) const {
        json["uniforms"] = list(program.uniforms);
        json["blocks"] = list(program.blocks);
        json["attributes"] = list(program.attributes);
        json["outputs"] = list(program.outputs);
    }

private:
    static Json object() {
        constexpr std::size_t most_fields = 12;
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
            if constexpr (requires { record.unused; }) {
                const bool is_sometimes = record.unused.node != 0 && record.unused.node != record.when.node;
                json["used"] = descriptions_ == nullptr ? !reader_.holds(record.unused, mask_)
                                                        : record.unused.node != record.when.node;
                if (descriptions_ != nullptr && is_sometimes) json["unused_node"] = record.unused.node;
            }
            if constexpr (requires { record.flags; }) {
                if ((record.flags & pack::depends_on_driver) != 0) json["depends_on_driver"] = true;
            }
            if (descriptions_ != nullptr) {
                const auto text = descriptions_->find(record.when.node);
                json["when"] = text == descriptions_->end() ? Json() : Json(text->second);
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
        if constexpr (requires { record.gl_name; }) {
            if (reader_[record.gl_name] != name) json["gl_name"] = reader_[record.gl_name];
        }
    }

    void describe(const pack::Uniform& uniform, Json& json) const {
        describe_value(reader_.uniform_name(uniform.name), uniform, json);
        json["location"] = static_cast<std::int32_t>(uniform.location);
        if (uniform.unit != pack::none)
            json[reader_[uniform.type] == "atomic_uint" ? "binding" : "unit"] = uniform.unit;
        if (uniform.effect_bit != pack::none) json["effect_bit"] = uniform.effect_bit;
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

Json effects_json(const pack::Reader& reader, pack::Range<pack::Effect> effects) {
    Json all = Json::array();
    for (const pack::Effect effect : reader[effects]) {
        Json json{{"name", reader[effect.name]},
                  {"bit", effect.bit},
                  {"width", effect.width},
                  {"defines", split(reader[effect.macros], ' ')}};
        if (effect.mode != pack::Mode::define) json["mode"] = pack::name_of(effect.mode);
        for (const pack::EffectValue value : reader[effect.values])
            json["values"].push_back(value.is_defined != 0 ? Json(reader[value.text]) : Json());
        all.push_back(std::move(json));
    }
    return all;
}

Json rules_json(const pack::Reader& reader, pack::Range<pack::Expression> rules) {
    Json all = Json::array();
    for (const pack::Expression rule : reader[rules])
        all.push_back({{"when", reader[rule.text]}, {"node", rule.holds.node}});
    return all;
}

Json effect_names(const pack::Reader& reader, const pack::Edition& edition, std::uint64_t bits) {
    Json names = Json::array();
    for (const pack::Effect effect : reader[edition.effects]) {
        if ((effect.mask() & bits) != 0) names.push_back(reader[effect.name]);
    }
    return names;
}

Json define_json(const pack::DefineInfo& define) {
    std::string_view usual = define.usual;
    if (usual.starts_with('(') && usual.ends_with(')')) usual = usual.substr(1, usual.size() - 2);
    const Json number = Json::parse(usual, nullptr, false);
    return {{"name", define.name},
            {"type", define.type},
            {"default", number.is_discarded() ? Json(define.usual) : number},
            {"max", !define.most             ? Json()
                    : define.type == "float" ? Json(*define.most)
                                             : Json(static_cast<std::int64_t>(*define.most))}};
}

Json edition_json(const pack::Reader& reader, const pack::Edition& edition) {
    Json json{{"name", reader[edition.name]}};
    if (edition.target.size != 0) json["target"] = reader[edition.target];
    for (const pack::StageText stage : reader[edition.stages]) json["stages"].push_back(pack::name_of(stage.stage));
    json["effects"] = effect_names(reader, edition, edition.mask());
    if (*edition.dynamic_bits != 0) json["dynamic_effects"] = effect_names(reader, edition, *edition.dynamic_bits);
    if (edition.effects != reader.header().effects) json["effect_table"] = effects_json(reader, edition.effects);
    if (edition.rules != reader.header().rules) json["rules"] = rules_json(reader, edition.rules);
    for (const pack::RuntimeDefine define : reader[edition.defines])
        json["runtime_defines"].push_back(define_json(reader.describe(define)));
    json["variants"] = *edition.variants;
    json["legal"] = edition.legal.node;
    Descriptions descriptions;
    for (const pack::Expression condition : reader[edition.conditions])
        descriptions[condition.holds.node] = reader[condition.text];
    InterfaceJson(reader, descriptions).add_to(json, edition);
    return json;
}

}  // namespace

std::string manifest_json(const pack::Reader& reader) {
    const pack::Header& header = reader.header();
    Json json{{"generator", "shadervariants"},
              {"format", 1},
              {"name", reader[header.name]},
              {"pack_checksum", hexadecimal(*header.checksum)},
              {"interface_id", header.interface_id},
              {"effects", effects_json(reader, header.effects)},
              {"rules", rules_json(reader, header.rules)},
              {"programs", Json::array()},
              {"nodes", Json::array({false, true})}};
    for (const pack::Edition edition : reader.all<pack::Edition>()) {
        if (edition.is_main()) json["programs"].push_back(edition_json(reader, edition));
    }
    Json& nodes = json["nodes"];
    for (const pack::Node node : reader.all<pack::Node>())
        nodes.push_back(Json::array_t{node.bit, node.off.node, node.on.node});
    return to_text(json);
}

std::string variant_json(const pack::Reader& reader, const pack::Edition& edition, std::uint64_t mask) {
    Json json;
    InterfaceJson(reader, mask).add_to(json, edition);
    return to_text(json);
}

}  // namespace shv::tool
