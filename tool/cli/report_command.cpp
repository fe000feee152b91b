#include "cli/commands.hpp"
#include "emit/headers.hpp"
#include "emit/publish.hpp"
#include "report/report.hpp"

namespace shv::tool {
namespace {

Json read_bench(const std::string& file, const pack::Reader& reader) try {
    Json bench = Json::parse(read_text(file));
    static_cast<void>(bench.at("baseline_ms").get<double>());
    for (const Json& effect : bench.at("effects").get<Json::array_t>())
        static_cast<void>(effect.at("cost_ms").get<double>());
    if (const std::string program = bench.value("program", ""); !program.empty() && !reader.find_program(program))
        throw Fatal(whole_file(file), "this measures program '" + program + "', which the pack lacks");
    return bench;
} catch (const Json::exception& error) {
    throw Fatal(whole_file(file), std::string("this is not an output of `bench --json`: ") + error.what());
}

}  // namespace

ExitStatus run_report(const ReportCommand& command) {
    const Pack pack = Pack::load(command.pack);
    Json benches = Json::array();
    for (const std::string& file : command.benches) benches.push_back(read_bench(file, pack.reader()));
    const fs::path file = fs::absolute(command.output);
    publish(file.parent_path(), {{file.filename(), report_page(pack.reader(), benches), generated_mark}});
    return done;
}

}  // namespace shv::tool
