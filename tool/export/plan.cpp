#include "export/plan.hpp"

#include <unordered_set>

#include "emit/identifiers.hpp"
#include "support/json.hpp"

namespace shv::tool {
namespace {

constexpr std::array<std::string_view, 6> endings{".vert", ".tesc", ".tese", ".geom", ".frag", ".comp"};

struct Digest {
    Hash text;
    Hash content;
};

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
            const Hash hash =
                mix(hash_text(text), reader[selection.edition.stages][source.stage].stage, hash_text(format.name));
            const bool is_wired = format.kind != ExportFormat::Kind::glsl;
            digests[i] = {hash, is_wired
                                    ? mix(hash, wire(reader, selection.edition, source.stage, source.mask, text).hash())
                                    : hash};
        }
    });
    return digests;
}

bool is_planned_name(fs::path file) {
    if (file.extension() == ".json") file = file.stem();
    if (file.extension() == ".spv") file = file.stem();
    const std::string hash = file.stem().extension().string();
    return std::ranges::count(endings, file.extension().string()) != 0 && hash.size() == 17 &&
           hash.find_first_not_of("0123456789abcdef", 1) == std::string::npos;
}

}  // namespace

std::string source_text(const pack::Reader& reader, const StageOfVariant& source, const ExportFormat& format) {
    return reader.text(reader[source.edition->stages][source.stage], source.mask,
                       format.kind == ExportFormat::Kind::glsl ? pack::Form::portable : pack::Form::plain);
}

ExportPlan plan_export(const pack::Reader& reader, std::span<const Selection> selections, const ExportFormat& format,
                       Workers& workers) {
    ExportPlan plan;
    std::map<Hash, std::vector<PlannedFile>> by_text;
    std::unordered_set<std::string> planned;
    Json index{{"generator", "shadervariants"}, {"format", 1}, {"to", format.name}, {"programs", Json::array()}};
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
    plan.index = {"index.json", to_text(index), json_mark};
    return plan;
}

void remove_stale(const fs::path& folder, const ExportPlan& plan) {
    std::unordered_set<std::string_view> current;
    for (const auto& job : plan.jobs) {
        for (const PlannedFile& file : job) current.insert(file.name);
    }
    std::error_code ignored;
    for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
        const std::string name = entry.path().filename().string();
        const std::string_view shader =
            std::string_view(name).substr(0, name.ends_with(".json") ? name.size() - 5 : name.size());
        if (!current.contains(shader) && is_planned_name(name)) fs::remove(entry, ignored);
    }
}

}  // namespace shv::tool
