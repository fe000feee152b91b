#include "support/test_project.hpp"

#include <cstdlib>
#include <fstream>

#include "base/diagnostics/format.hpp"
#include "driver/workspace.hpp"

namespace shv::testing {

namespace fs = std::filesystem;

TemporaryFolder::TemporaryFolder() {
    std::string pattern = (fs::temp_directory_path() / "shv-test-XXXXXX").string();
    if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make a temporary folder");
    path_ = pattern;
}

TemporaryFolder::~TemporaryFolder() {
    std::error_code ignored;
    fs::remove_all(path_, ignored);
}

void TemporaryFolder::write(const std::string& name, std::string_view text) const {
    fs::create_directories((path_ / name).parent_path());
    std::ofstream(path_ / name, std::ios::binary) << text;
}

pack::Reader Built::reader() const {
    pack::Reader opened;
    if (const std::string error = opened.open(std::as_bytes(std::span(pack))); !error.empty())
        throw std::runtime_error(error + '\n' + report());
    return opened;
}

tool::Diagnostics Built::errors() const {
    tool::Diagnostics result = diagnostics;
    std::erase_if(result, [](const tool::Diagnostic& d) { return d.severity != tool::Severity::error; });
    return result;
}

std::string Built::report() const { return format_diagnostics(diagnostics, tool::ErrorFormat::gcc); }

Built build(tool::Workspace& workspace, const tool::BuildOptions& options) try {
    const tool::Build& result = workspace.build({}, options);
    return {result.diagnostics(), result.compiles(), has_errors(result.diagnostics()) ? "" : result.pack().bytes()};
} catch (const tool::Fatal& fatal) {
    return {{fatal.diagnostic}, 0, {}};
}

Built build(const Files& files, const tool::BuildOptions& options, unsigned threads) {
    tool::Workspace workspace(threads, tool::Files::in_memory());
    for (const auto& [name, text] : files) workspace.files().put(name, text);
    return build(workspace, options);
}

Files project_of(Files files, const std::vector<std::string>& effects, const std::string& top) {
    static const std::map<std::string, std::string> stages{{".vert", "vertex"},          {".tesc", "tess_control"},
                                                           {".tese", "tess_evaluation"}, {".geom", "geometry"},
                                                           {".frag", "fragment"},        {".comp", "compute"}};
    std::string text = "name = \"test\"\n" + top + "\n[programs.main]\n";
    for (const auto& file : files) {
        if (const auto stage = stages.find(fs::path(file.first).extension().string()); stage != stages.end()) {
            tool::append(text, stage->second, " = \"", file.first, "\"\n");
        }
    }
    text += "[effects]\n";
    for (std::size_t bit = 0; bit < effects.size(); ++bit) tool::append(text, effects[bit], " = ", bit, '\n');
    files["shadervariants.toml"] = text;
    return files;
}

}  // namespace shv::testing
