#include "back/export/export.hpp"

#include <atomic>

#include "back/emit/manifest.hpp"
#include "back/export/cache.hpp"
#include "back/export/convert.hpp"
#include "back/export/folder.hpp"

namespace shv::tool {
namespace {

using Kind = ExportFormat::Kind;

Diagnostics lost_initializers(const pack::Reader& reader, std::span<const Selection> selections,
                              const ExportFormat& format) {
    std::set<std::string_view> names;
    for (const Selection& selection : selections) {
        for (const pack::Uniform uniform : reader[selection.edition.uniforms]) {
            if ((uniform.flags & pack::has_initializer) != 0 &&
                std::ranges::any_of(selection.masks,
                                    [&](std::uint64_t mask) { return reader.holds(uniform.when, mask); }))
                names.insert(root_of(reader.uniform_name(uniform.name)));
        }
    }
    if (names.empty() || format.has_initializers()) return {};
    return {warning_at(
        {}, concat(format.name, " has no initial values for uniforms, so the game must set ", join(names, ", ")))};
}

}  // namespace

ExportResult export_variants(const pack::Reader& reader, std::span<const Selection> selections,
                             const ExportOptions& options, const Snapshot& inputs, Workers& workers) {
    const ExportPlan plan = plan_export(reader, selections, options.format, workers);
    const Shard shard = options.shard;
    const ExportFolder folder(options.folder, plan, shard);
    Outputs lists{{options.folder / "manifest.json", manifest_json(reader), manifest_of(plan.project)}, folder.index()};
    Publisher publisher(options.folder, inputs);
    publisher.check(lists);
    publisher.publish(folder.journal());

    ExportCache cache(options.format.kind == Kind::glsl ? fs::path() : options.cache, options.cache_bytes);
    const std::size_t count = (plan.jobs.size() + shard.count - 1 - shard.index) / shard.count;
    options.progress(count, 0);
    ExportResult result{plan.variants, 0, 0, lost_initializers(reader, selections, options.format), {}};
    Converter converter(reader, options.format);
    std::mutex result_mutex;
    std::atomic<std::size_t> first_failure = count;
    workers.for_each(count, [&](std::size_t i) {
        if (i > first_failure) return;
        const std::vector<PlannedFile>& planned = plan.jobs[i * shard.count + shard.index];
        Converter::Job job(converter);
        Outputs outputs;
        try {
            for (const PlannedFile& file : planned) {
                std::optional<Converted> converted = cache.load(file.content);
                if (!converted) cache.store(file.content, converted.emplace(job.convert(file.source)));
                outputs.push_back(folder.stage_file(file.name, std::move(converted->shader)));
                if (!converted->reflection.empty())
                    outputs.push_back(folder.reflection_file(file.name, std::move(converted->reflection)));
            }
            // Most files are usually there already, and threads need not take turns to see that.
            const auto is_there = [](const OutputFile& output) { return try_read_file(output.path) == output.bytes; };
            if (!std::ranges::all_of(outputs, is_there)) publisher.publish(outputs);
        } catch (const Fatal&) {
            first_failure = i;
            throw;
        }
        options.progress(0, 1);
        const std::lock_guard lock(result_mutex);
        result.files += planned.size();
        result.compiles += job.has_compiled() ? 1 : 0;
        for (OutputFile& output : outputs) result.written.push_back(std::move(output.path));
    });
    if (shard.index != 0) lists.clear();
    publisher.publish(lists, folder.obsolete());
    for (const OutputFile& list : lists) result.written.push_back(list.path);
    std::ranges::sort(result.written, {}, &fs::path::native);
    return result;
}

}  // namespace shv::tool
