#include "driver/workspace.hpp"

#include <utility>

namespace shv::tool {

Project Workspace::read_project(const BuildRequest& request) {
    Router router;
    const bool is_folder = files_.locate(request.project, router).type == fs::file_type::directory;
    const fs::path file = is_folder ? request.project / usual_project_file : request.project;
    if (file.filename() == usual_project_file && inputs_->find(file) == nullptr)
        throw Fatal(whole_file(file.string()),
                    "cannot read this file: there is none; `shadervariants init SHADER...` writes one");
    Project project = parse_project(inputs_->text(file), file);
    for (const std::string& define : request.defines) project.define(define);
    for (const std::string& folder : request.include_dirs) project.include(folder);
    return project;
}

const Build& Workspace::build(const BuildRequest& request, BuildOptions options) {
    build_.reset();
    inputs_ = std::make_shared<Snapshot>(files_);
    project_ = read_project(request);
    if (request.folder && !std::exchange(has_loaded_, true)) kept_.load(project_, *request.folder);
    kept_.retain(project_);
    if (request.is_cancelled) {
        options.progress = [&, report = std::move(options.progress)](std::size_t planned, std::size_t done) {
            if (request.is_cancelled()) throw Cancelled();
            if (report) report(planned, done);
        };
    }
    return build_.emplace(project_, options, workers_, inputs_, kept_);
}

}  // namespace shv::tool
