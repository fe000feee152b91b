#include "back/export/plan.hpp"

#include <unordered_set>

#include "back/emit/identifiers.hpp"
#include "base/support/json.hpp"

namespace shv::tool {
namespace {

constexpr std::array<std::string_view, 6> endings{".vert", ".tesc", ".tese", ".geom", ".frag", ".comp"};

struct Digest {
    Hash text;
    Hash content;
};

Hash hash_stage(std::string_view text, pack::Stage stage, const ExportFormat& format) {
    return mix(hash_text(text), stage, hash_text(format.name));
}

std::vector<Digest> digest(const pack::Reader& reader, const Selection& selection, const ExportFormat& format,
                           Workers& workers) {
    constexpr std::size_t batch = 32;
    const std::uint32_t stages = selection.edition.stages.count;
    std::vector<Digest> digests(selection.masks.size() * stages);
    workers.for_each((digests.size() + batch - 1) / batch, [&](std::size_t number) {
        for (std::size_t i = number * batch; i < std::min(digests.size(), (number + 1) * batch); ++i) {
            const StageOfVariant source{&selection.edition, static_cast<std::uint32_t>(i % stages),
                                        selection.masks[i / stages]};
            const std::string text = source_text(reader, source, format);
            const Hash hash = hash_stage(text, reader[selection.edition.stages][source.stage].stage, format);
            const bool is_wired = format.kind != ExportFormat::Kind::glsl;
            digests[i] = {hash, is_wired
                                    ? mix(hash, wire(reader, selection.edition, source.stage, source.mask, text).hash())
                                    : hash};
        }
    });
    return digests;
}

}  // namespace

std::string source_text(const pack::Reader& reader, const StageOfVariant& source, const ExportFormat& format) {
    return reader.text(reader[source.edition->stages][source.stage], source.mask,
                       format.kind == ExportFormat::Kind::glsl ? pack::Form::portable : pack::Form::plain);
}

ExportPlan plan_export(const pack::Reader& reader, std::span<const Selection> selections, const ExportFormat& format,
                       Workers& workers) {
    ExportPlan plan;
    plan.project = project_name(reader);
    plan.has_reflection = format.has_reflection();
    std::map<Hash, std::vector<PlannedFile>> by_text;
    std::unordered_set<std::string> planned;
    Json index{{"generator", "shadervariants"},
               {"format", 1},
               {"project", plan.project},
               {"to", format.name},
               {"programs", Json::array()}};
    for (const Selection& selection : selections) {
        const pack::Edition& edition = selection.edition;
        const std::string stem = Identifiers().add(reader[edition.name]);
        const std::vector<Digest> digests = digest(reader, selection, format, workers);
        auto next = digests.begin();
        Json entry{{"name", reader[edition.name]}, {"effect_bits", edition.mask()}};
        if (edition.target.size != 0) entry["target"] = reader[edition.target];
        Json& variants = entry["variants"] = Json::array();
        for (const std::uint64_t mask : selection.masks) {
            Json variant{{"mask", mask}};
            for (std::uint32_t i = 0; i < edition.stages.count; ++i, ++next) {
                const pack::Stage stage = reader[edition.stages][i].stage;
                const std::string name =
                    concat(stem, '.', hexadecimal(next->content), endings[static_cast<std::size_t>(stage)],
                           format.is_spirv() ? ".spv" : "");
                variant[std::string(pack::name_of(stage))] = name;
                if (planned.insert(name).second)
                    by_text[next->text].push_back({name, next->content, {&edition, i, mask}});
            }
            variants.push_back(std::move(variant));
        }
        plan.variants += selection.masks.size();
        index["programs"].push_back(std::move(entry));
    }
    for (auto& [text, files] : by_text) plan.jobs.push_back(std::move(files));
    plan.index = to_text(index);
    return plan;
}

bool is_stage_file_name(std::string_view name) {
    const std::vector<std::string_view> parts = split(name, '.');
    return (parts.size() == 3 || (parts.size() == 4 && parts[3] == "spv")) && is_identifier(parts[0]) &&
           is_hexadecimal_hash(parts[1]) && std::ranges::count(endings, concat('.', parts[2])) != 0;
}

bool is_glsl_file(const fs::path& file) {
    if (!is_stage_file_name(file.filename().string())) return false;
    const auto stage =
        static_cast<pack::Stage>(std::ranges::find(endings, file.extension().string()) - endings.begin());
    const std::optional<std::string> text = try_read_file(file);
    return text && file.stem().extension() == '.' + hexadecimal(hash_stage(*text, stage, {}));
}

}  // namespace shv::tool
