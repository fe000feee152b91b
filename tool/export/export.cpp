#include "export/export.hpp"

#include <atomic>
#include <utility>

#include "emit/manifest.hpp"
#include "export/cache.hpp"
#include "export/cross.hpp"
#include "export/folder.hpp"
#include "export/lift.hpp"
#include "export/prune.hpp"
#include "export/rewire.hpp"

namespace shv::tool {
namespace {

using Kind = ExportFormat::Kind;

/// Converts the files that share one text.
class Job {
public:
    Job(const pack::Reader& reader, const ExportFormat& format, const StageOfVariant& source)
        : reader_(reader), format_(format), source_(source), stage_(reader[source.edition->stages][source.stage]) {}

    [[nodiscard]] bool has_compiled() const { return !module_.empty(); }

    Converted convert(const StageOfVariant& variant) try {
        if (text_.empty()) text_ = source_text(reader_, source_, format_);
        if (format_.kind == Kind::glsl) return {text_, {}};
        try {
            return translate(variant);
        } catch (const Fatal&) {
            // The shader may use a name that only glslang or Vulkan reserves, which lifting changes.
            if (std::exchange(must_lift_, true)) throw;
            module_.clear();
            return translate(variant);
        }
    } catch (Fatal& fatal) {
        fatal.diagnostic.message.insert(0, concat("cannot export this as ", format_.name, ": "));
        fatal.diagnostic.notes.push_back(
            {{},
             concat("in the ", pack::name_of(stage_.stage), " stage of program ", reader_[variant.edition->name],
                    ", with --mask ", reader_.mask_names(variant.edition->effects, variant.mask))});
        throw;
    }

private:
    Converted translate(const StageOfVariant& variant) {
        if (!has_compiled()) compile_text();
        const bool for_vulkan = format_.kind == Kind::spirv_vulkan;
        Spirv module = rewire(module_, stage_.stage,
                              wire(reader_, *variant.edition, variant.stage, variant.mask, text_), for_vulkan);
        if (format_.is_spirv()) {
            std::string bytes(reinterpret_cast<const char*>(module.data()), std::span(module).size_bytes());
            return {std::move(bytes), for_vulkan ? describe_descriptors(std::move(module)) : ""};
        }
        Converted converted = to_dialect(std::move(module), format_.dialect, format_.has_initializers());
        // SPIRV-Cross writes some things that the version lacks.
        if (const auto error = compile({stage_.stage, format_.dialect, converted.shader}))
            throw Fatal({}, error->message);
        return converted;
    }

    void compile_text() {
        reader_.for_each(source_.edition->uniforms, source_.mask, [&](const pack::Uniform& uniform) {
            const std::string_view name = reader_[uniform.gl_name];
            if (format_.is_spirv() && uniform.unit != pack::none && contains(name, "."))
                throw Fatal(
                    {},
                    concat("'", name,
                           "' is a sampler inside a struct, which can have no binding; make it a uniform of its own"));
        });
        const Lifted lifted = lift(reader_, source_, prune_functions(text_), format_, must_lift_);
        const auto error =
            compile_to_spirv({stage_.stage, lifted.version, lifted.text}, format_.kind == Kind::spirv_vulkan, module_);
        if (!error) return;
        const std::vector<std::string_view> lines = split(lifted.text, '\n');
        const bool has_line = error->line != 0 && error->line <= lines.size();
        throw Fatal({}, has_line ? concat(error->message, ", in: ", trim(lines[error->line - 1])) : error->message);
    }

    const pack::Reader& reader_;
    const ExportFormat& format_;
    const StageOfVariant& source_;
    pack::StageText stage_;
    std::string text_;
    Spirv module_;
    bool must_lift_ = false;
};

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
    std::mutex result_mutex;
    std::atomic<std::size_t> first_failure = count;
    workers.for_each(count, [&](std::size_t i) {
        if (i > first_failure) return;
        const std::vector<PlannedFile>& planned = plan.jobs[i * shard.count + shard.index];
        Job job(reader, options.format, planned[0].source);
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
