// Which files of a folder belong to a project's export: those that its index lists. A run also lists the files that
// it is about to add in a hidden journal, and removes that when it is done, so that the next run can clear up after
// one that failed or was stopped.
#pragma once

#include "back/export/plan.hpp"

namespace shv::tool {

class ExportFolder {
public:
    /// Reads what earlier exports of the project left there. `plan` must outlive it.
    ExportFolder(fs::path path, const ExportPlan& plan, Shard shard = {});

    [[nodiscard]] OutputFile index() const;
    [[nodiscard]] OutputFile stage_file(const std::string& name, std::string bytes) const;
    [[nodiscard]] OutputFile reflection_file(const std::string& stage_name, std::string bytes) const;

    /// To be published before any stage file. Empty if the run adds none.
    [[nodiscard]] Outputs journal() const;

    /// To be removed once all is written.
    [[nodiscard]] Outputs obsolete() const;

private:
    [[nodiscard]] bool is_glsl_folder() const { return path_.filename() == glsl_folder_name(plan_.project); }
    [[nodiscard]] bool is_our_list(std::string_view text) const;
    [[nodiscard]] std::set<std::string> names_in(const fs::path& list) const;
    [[nodiscard]] std::vector<std::string> names_of(const PlannedFile& file) const;
    [[nodiscard]] OutputFile list_file(fs::path path, std::string bytes) const;

    fs::path path_;
    const ExportPlan& plan_;
    Shard shard_;
    fs::path journal_path_;
    std::set<std::string> indexed_;
    std::set<std::string> journaled_;
};

}  // namespace shv::tool
