#include "back/emit/depfile.hpp"
#include "back/export/cache.hpp"
#include "back/export/export.hpp"
#include "base/support/heap.hpp"
#include "base/support/limits.hpp"
#include "commands/cli/chosen_variant.hpp"
#include "commands/cli/terminal.hpp"

namespace shv::tool {
namespace {

/// GLSL is exported for every target. The other formats start from one.
std::vector<pack::Edition> editions_for(const pack::Reader& reader, const ExportCommand& command,
                                        const ExportFormat& format) {
    if (command.target.empty() && format.kind == ExportFormat::Kind::glsl) return main_editions(reader);
    std::vector<pack::Edition> editions;
    for (std::uint32_t program = 0; program < reader.all<pack::Program>().size(); ++program) {
        if (const auto edition = edition_for(reader, program, command.target)) editions.push_back(*edition);
    }
    if (editions.empty())
        throw UsageError(concat("no program has target '", command.target, "'; ", known_targets(reader)));
    return editions;
}

void write_depfile(const ExportCommand& command, const ExportResult& result, Snapshot& inputs) {
    Depfile depfile(*command.depfile.file, *command.depfile.target, inputs);
    for (const fs::path& path : result.written) depfile.add_output(path);
    Publisher(command.output, inputs).publish({depfile.file()});
    depfile.finish();
}

}  // namespace

ExitStatus run_export(const ExportCommand& command) {
    const Stopwatch stopwatch;
    prepare_heap();
    const std::optional<ExportFormat> format = ExportFormat::named(command.to);
    if (!format) throw UsageError("--to takes glsl, spirv-opengl, spirv-vulkan, or a GLSL version such as \"300 es\"");
    const std::vector<std::string_view> parts = split(command.shard, '/');
    const std::size_t shard = parse_number<std::uint32_t>(parts.front()).value_or(0);
    const std::size_t shards = parse_number<std::uint32_t>(parts.back()).value_or(0);
    if (parts.size() != 2 || shard < 1 || shard > shards)
        throw UsageError("--shard should look like 2/8: a number from 1 to the count of shards, and that count");

    Snapshot inputs;
    const Pack pack = read_pack(command.pack, inputs);
    const std::vector<Selection> selections = select_variants(
        pack.reader(), editions_for(pack.reader(), command, *format), command.masks, inputs, limits::exported_variants);
    Workers workers(command.jobs);
    ProgressBar bar("text", command.quiet);
    const fs::path cache = command.no_cache ? fs::path()
                           : command.cache  ? fs::path(*command.cache)
                                            : ExportCache::usual_folder();
    const ExportResult result =
        export_variants(pack.reader(), selections,
                        {*format,
                         command.output,
                         cache,
                         std::uintmax_t{command.cache_megabytes} << 20,
                         {shard - 1, shards},
                         [&](std::size_t planned, std::size_t finished) { bar.add(planned, finished); }},
                        inputs, workers);
    if (command.depfile.file) write_depfile(command, result, inputs);
    bar.clear();
    print_diagnostics(result.warnings);
    if (!command.quiet) {
        print(standard_output(),
              concat(counted(result.variants, "variant"), shards > 1 ? ", shard " + command.shard : "", ": ",
                     counted(result.files, "file"), ", ", counted(result.compiles, "compile"), ", ",
                     stopwatch.elapsed(), '\n'));
    }
    return done;
}

}  // namespace shv::tool
