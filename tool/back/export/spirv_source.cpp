#include "back/export/spirv_source.hpp"

#include "back/export/booleans.hpp"
#include "base/condition/queries.hpp"
#include "base/condition/unpack.hpp"
#include "front/preprocess/preprocess.hpp"
#include "rewrite/dead_functions.hpp"

namespace shv::tool {
namespace {

/// Enters bits into the diagrams in the order that they had when the pack was built, which keeps conditions as small.
void enter_bits(const pack::Reader& reader, const pack::Edition& edition, const pack::StageText& stage,
                EffectSpace& space) {
    std::array<std::uint64_t, mask_bits> below{};
    std::unordered_map<std::uint32_t, std::uint64_t> seen;
    const auto tested_bits = [&](const auto& self, pack::When when) -> std::uint64_t {
        if (when.node < 2) return 0;
        if (const auto known = seen.find(when.node); known != seen.end()) return known->second;
        const pack::Node node = reader.all<pack::Node>()[when.node - 2];
        const std::uint64_t lower = self(self, node.off) | self(self, node.on);
        below[node.bit] |= lower;
        return seen[when.node] = lower | std::uint64_t{1} << node.bit;
    };
    tested_bits(tested_bits, edition.legal);
    for (const pack::Fragment fragment : reader[stage.fragments]) tested_bits(tested_bits, fragment.when);
    std::uint64_t entered = 0;
    for (unsigned round = 0; round < mask_bits; ++round) {
        for (unsigned bit = 0; bit < mask_bits; ++bit) {
            if (((edition.mask() & ~entered) >> bit & 1) == 0 || (below[bit] & ~entered & edition.mask()) != 0)
                continue;
            space.has_bit(bit);
            entered |= std::uint64_t{1} << bit;
        }
    }
}

/// The stage as a file whose parts each have a condition. A driver's `#if` and its `#endif` have the same one, and so
/// are in one part.
StageFile as_file(const pack::Reader& reader, const pack::StageText& stage, UnpackedConditions& conditions,
                  Sources& sources) {
    std::string text;
    std::vector<std::pair<std::size_t, pack::When>> starts;
    for (const pack::Fragment fragment : reader[stage.fragments]) {
        if ((fragment.forms & pack::bit_of(pack::Form::plain)) == 0) continue;
        if (starts.empty() || starts.back().second.node != fragment.when.node)
            starts.emplace_back(text.append("\n").size(), fragment.when);
        text += reader[fragment.text];
    }
    StageFile file{stage.stage, {sources.adopt(text), {}}, {}, {}};
    std::span<const Lexeme> rest = file.root.file->lexed().lexemes;
    for (std::size_t i = 0; i < starts.size(); ++i) {
        const std::size_t end = i + 1 < starts.size() ? starts[i + 1].first : text.size();
        const auto length =
            static_cast<std::size_t>(std::ranges::lower_bound(rest, end, {}, &Lexeme::offset) - rest.begin());
        file.parts.push_back(rest.first(length));
        file.part_conditions.push_back(conditions(starts[i].second));
        rest = rest.subspan(length);
    }
    return file;
}

}  // namespace

Version spirv_version(Version written) {
    return {std::max(written.number, written.es ? 310 : 330), written.es, false, true};
}

SpirvSource::SpirvSource(const pack::Reader& reader, const StageOfVariant& source, Version version,
                         const ExportFormat& format)
    : space_(settings_, sources_.names(), limits::exhaustive_compiles) {
    const pack::StageText stage = reader[source.edition->stages][source.stage];
    enter_bits(reader, *source.edition, stage, space_);
    UnpackedConditions conditions(reader, [&](unsigned bit) { return space_.has_bit(bit); });
    const StageFile file = as_file(reader, stage, conditions, sources_);
    // Dynamic bits are not in an exported variant's mask.
    space_.allow_only(project_onto(conditions(source.edition->legal), source.edition->mask()));

    const Target target{version.name(), version};
    Inputs files{sources_};
    std::vector<StageText> text;
    text.push_back(preprocess(file, {space_, files, {&target}, {}}));

    std::vector<Case<pack::Uniform>> uniforms;
    if (format.kind == ExportFormat::Kind::spirv_opengl) {
        for (const pack::Uniform uniform : reader[source.edition->uniforms])
            uniforms.push_back({conditions(uniform.when), uniform});
    }
    const Dialect dialect{version, format.kind == ExportFormat::Kind::spirv_vulkan ? Api::vulkan : Api::opengl_spirv};
    const std::vector<Module> modules = rewrite(std::move(text), dialect, space_, sources_,
                                                [&](Rewriting& pass) { replace_booleans(pass, reader, uniforms); });
    if (!modules[0].text.faults.empty()) throw Fatal({}, modules[0].text.faults[0].diagnostic.message);
    Edits edits(modules[0].text);
    remove_dead_functions(modules[0], edits);
    fragments_ = leave_to_driver(write_fragments(edits, space_), space_);
    renames_ = modules[0].text.renames;
}

}  // namespace shv::tool
