#pragma once

#include <map>
#include <string>

#include "driver/build.hpp"
#include "shv/pack_reader.hpp"

namespace shv::tool {
class Workspace;
}

namespace shv::testing {

/// A fresh folder that is removed with everything in it.
class TemporaryFolder {
public:
    TemporaryFolder();
    TemporaryFolder(const TemporaryFolder&) = delete;
    TemporaryFolder& operator=(const TemporaryFolder&) = delete;
    ~TemporaryFolder();

    [[nodiscard]] const std::filesystem::path& path() const { return path_; }
    void write(const std::string& name, std::string_view text) const;

private:
    std::filesystem::path path_;
};

using Files = std::map<std::string, std::string>;

struct Built {
    tool::Diagnostics diagnostics;
    std::size_t compiles = 0;
    std::string pack;  ///< empty after an error

    [[nodiscard]] pack::Reader reader() const;
    [[nodiscard]] tool::Diagnostics errors() const;
    /// All diagnostics as the command line prints them.
    [[nodiscard]] std::string report() const;
};

/// Builds `files`, one of which is shadervariants.toml, in memory. Paths in the diagnostics are relative to it.
Built build(const Files& files, const tool::BuildOptions& options = {}, unsigned threads = 1);

/// Builds shadervariants.toml among the files of the workspace.
Built build(tool::Workspace& workspace, const tool::BuildOptions& options = {});

/// A project whose one program, `main`, has the stages that the file names end in, and whose effects are on/off and
/// have the bits 0, 1, 2 and so on. `top` goes before the first table.
Files project_of(Files files, const std::vector<std::string>& effects, const std::string& top = {});

}  // namespace shv::testing
