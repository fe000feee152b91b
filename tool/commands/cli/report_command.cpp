#include "back/emit/headers.hpp"
#include "back/emit/outputs.hpp"
#include "commands/cli/chosen_variant.hpp"
#include "commands/report/report.hpp"

namespace shv::tool {
namespace {

Json read_bench(const std::string& file, const pack::Reader& reader, Snapshot& inputs) try {
    Json bench = Json::parse(inputs.text(file));
    static_cast<void>(bench.at("baseline_ms").get<double>());
    for (const Json& effect : bench.at("effects").get<Json::array_t>())
        static_cast<void>(effect.at("cost_ms").get<double>());
    if (const std::string program = bench.value("program", ""); !program.empty() && !reader.find_program(program))
        throw Fatal(whole_file(file), "this measures program '" + program + "', which the pack lacks");
    return bench;
} catch (const Json::exception& error) {
    throw Fatal(whole_file(file), std::string("this is not an output of `bench --json`: ") + error.what());
}

/// A report holds its project's manifest.
bool is_report_of(const std::string& project, std::string_view page) {
    constexpr std::string_view label = "{\"manifest\":";
    const std::size_t at = page.find(label);
    return page.starts_with(concat("<!doctype html>\n<!-- ", generated_mark)) && at != std::string_view::npos &&
           manifest_of(project)(page.substr(at + label.size()));
}

}  // namespace

ExitStatus run_report(const ReportCommand& command) {
    Snapshot inputs;
    const Pack pack = read_pack(command.pack, inputs);
    Json benches = Json::array();
    for (const std::string& file : command.benches) benches.push_back(read_bench(file, pack.reader(), inputs));
    const OutputFile page{command.output, report_page(pack.reader(), benches),
                          std::bind_front(is_report_of, project_name(pack.reader()))};
    Publisher(page.path.parent_path(), inputs).publish({page});
    return done;
}

}  // namespace shv::tool
