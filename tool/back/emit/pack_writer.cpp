#include "back/emit/pack_writer.hpp"

#include "base/condition/queries.hpp"
#include "front/preprocess/branch_effects.hpp"

namespace shv::tool {
namespace {

class Writer : public PackBuilder {
public:
    explicit Writer(const EffectSpace& space) : space_(space) {}

    pack::Range<pack::Effect> effects() {
        return add_all(space_.settings().effects, [&](const Effect& effect) {
            const auto values = std::span(effect.values).first(effect.is_switch ? 0 : effect.values.size());
            return pack::Effect{string(effect.name),
                                effect.bit,
                                effect.width,
                                effect.mode,
                                string(join(effect.macros, " ")),
                                add_all(values, [&](const std::optional<std::string>& value) {
                                    return pack::EffectValue{string(value.value_or("false")), value ? 1U : 0U};
                                })};
        });
    }

    pack::Range<pack::Expression> rules() {
        auto holds = space_.rules().begin();
        return add_all(space_.settings().rules, [&](const Rule& rule) {
            return pack::Expression{string(rule.text), when(*holds++)};
        });
    }

    pack::Edition edition(const BuiltProgram& built) {
        const Target target = built.kind.target != nullptr ? *built.kind.target : Target{"", {0}};
        const auto flag = [](bool is_set, std::uint32_t which) { return is_set ? which : 0; };
        const auto ports = [&](const LocatedEntry& entry) { return port(entry); };
        auto stage = built.stages.begin();
        return {string(built.name),
                string(target.name),
                word(target.version.number),
                flag(target.version.es, pack::for_es) | flag(target.version.compatibility, pack::for_compatibility) |
                    flag(built.kind.is_uber, pack::is_uber) | flag(built.kind.at_maximum, pack::at_maximum),
                effects(),
                rules(),
                add_all(runtime_defines(built), [&](const RuntimeDefine& d) { return runtime_define(d); }),
                string(space_.settings().dynamic_mask),
                pack::Wide::of(built.effect_bits),
                pack::Wide::of(built.dynamic_bits),
                when(built.legal),
                pack::Wide::of(built.variants),
                add_all(built.texts,
                        [&](const WrittenStage& text) {
                            return stage_text((stage++)->text.stage, text.packed, built.interface);
                        }),
                add_all(built.requirements,
                        [&](const FormRequirement& r) {
                            return pack::Requirement{when(r.when), r.form, r.es_version, string(r.extensions)};
                        }),
                add_all(built.interface.uniforms, [&](const LocatedEntry& entry) { return uniform(entry); }),
                add_all(built.interface.blocks, [&](const BlockEntry& entry) { return block(entry); }),
                add_all(built.interface.attributes, ports),
                add_all(built.interface.outputs, ports),
                add_all(built.usages, [&](const Usage& used) { return usage(used); }),
                add_all(built.descriptions, [&](const Case<std::string>& d) {
                    return pack::Expression{string(d.value), when(d.when)};
                })};
    }

private:
    pack::When when(Cond cond) {
        if (cond.is_constant()) return {cond == Cond::always() ? 1U : 0U};
        if (const auto known = nodes_.find(cond.id()); known != nodes_.end()) return known->second;
        const pack::When made = node({cond.variable(), when(cond.low()), when(cond.high())});
        return nodes_[cond.id()] = made;
    }

    std::uint32_t file(const Origins::Inclusion* inclusion) {
        if (inclusion == nullptr || inclusion->location.portable.empty()) return pack::none;
        const auto [known, is_new] = files_.try_emplace(inclusion);
        if (is_new)
            known->second =
                index_of(pack::File{string(inclusion->location.portable.lexically_normal().generic_string())});
        return known->second;
    }

    pack::StageText stage_text(Stage stage, const std::vector<TextFragment>& fragments, const Interface& interface) {
        const auto varyings = interface.varyings.find(stage);
        return {stage,
                add_all(fragments,
                        [&](const TextFragment& f) {
                            return pack::Fragment{when(f.when), string(f.text), f.forms, file(f.file), f.line};
                        }),
                varyings == interface.varyings.end()
                    ? pack::Range<pack::Port>()
                    : add_all(varyings->second, [&](const LocatedEntry& e) { return port(e); })};
    }

    pack::RuntimeDefine runtime_define(const RuntimeDefine& define) {
        const RuntimeValue& value = define.value;
        const std::uint32_t most = !value.most ? pack::none
                                   : value.type == "float"
                                       ? std::bit_cast<std::uint32_t>(static_cast<float>(*value.most))
                                       : static_cast<std::uint32_t>(*value.most);
        return {string(define.name->text), 0, most, string(value.type), string(value.usual)};
    }

    pack::Usage usage(const Usage& used) {
        return {string(used.what), word(used.limit), used.is_stated ? 1U : 0U,
                add_all(used.shares, [&](const Case<std::int64_t>& share) {
                    return pack::Share{when(on_some_driver(share.when)), word(share.value)};
                })};
    }

    pack::Uniform uniform(const LocatedEntry& e) {
        return {when(e.when),      index_of(pack::UniformName{string(e.name)}),
                string(e.type),    word(e.array_size),
                word(e.location),  word(e.unit),
                e.flags,           effect_bit_of(e.name).value_or(pack::none),
                string(e.gl_name), when(e.unused)};
    }

    pack::Port port(const LocatedEntry& e) {
        return {when(e.when),     string(e.name), string(e.type),    word(e.array_size),
                word(e.location), e.flags,        string(e.gl_name), when(e.unused)};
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
                add_all(entry.members,
                        [&](const MemberEntry& m) {
                            return pack::Member{when(m.when),          string(m.name),           string(m.type),
                                                word(m.array_size),    word(m.offset),           word(m.array_stride),
                                                word(m.matrix_stride), word(m.top_level_stride), m.flags};
                        }),
                when(entry.unused)};
    }

    const EffectSpace& space_;
    std::unordered_map<std::uint32_t, pack::When> nodes_;
    std::unordered_map<const Origins::Inclusion*, std::uint32_t> files_;
};

}  // namespace

Pack write_project(const std::string& name, const EffectSpace& space) {
    Writer writer(space);
    return Pack(writer.bytes({{}, 0, {}, 0, writer.string(name), writer.effects(), writer.rules()}));
}

Pack write_edition(const BuiltProgram& built) {
    Writer writer(*built.space);
    writer.index_of(writer.edition(built));
    return Pack(writer.bytes({}));
}

}  // namespace shv::tool
