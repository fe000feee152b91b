#pragma once

#include "driver/build.hpp"
#include "driver/rebuild.hpp"

namespace shv::tool {

constexpr std::string_view usual_project_file = "shadervariants.toml";

struct BuildRequest {
    /// The project file, or its folder.
    fs::path project = usual_project_file;
    std::vector<std::string> defines{};       ///< as after -D
    std::vector<std::string> include_dirs{};  ///< as after -I
    /// Where the outputs go. A workspace's first build takes unchanged programs from there.
    std::optional<fs::path> folder{};
    /// Asked from any thread, before each program and between compiles.
    std::function<bool()> is_cancelled{};
};

/// Not a std::exception, so that nothing on the way takes it for a failure.
struct Cancelled {};

/// Holds files and results from one build of a project to the next, so that each builds only the programs that have
/// changed. It neither prints nor writes. One thread at a time may use it.
class Workspace {
public:
    /// 0 threads means one per core.
    explicit Workspace(unsigned threads = 0, Files files = {}) : workers_(threads), files_(std::move(files)) {}

    /// A change to them shows in the next build.
    Files& files() { return files_; }
    Workers& workers() { return workers_; }

    /// The result lasts until the next call. Throws Fatal if the project file is faulty. Throws Cancelled, and then
    /// keeps the programs that were finished.
    const Build& build(const BuildRequest& request, BuildOptions options = {});

    /// All that the last build looked at, however it ended.
    Snapshot& inputs() { return *inputs_; }
    /// 0 while building again would give the same; see Snapshot::changes.
    Hash changes() { return inputs_->changes(files_); }

    /// Of the last build, which must have returned.
    [[nodiscard]] const Project& project() const { return project_; }
    /// See KeptPrograms::file.
    [[nodiscard]] OutputFile record(const Pack& pack, const fs::path& folder) const {
        return kept_.file(project_, pack, folder);
    }

private:
    Project read_project(const BuildRequest& request);

    Workers workers_;
    Files files_;
    std::shared_ptr<Snapshot> inputs_ = std::make_shared<Snapshot>();
    Project project_;
    KeptPrograms kept_;
    bool has_loaded_ = false;
    std::optional<Build> build_;
};

}  // namespace shv::tool
