// A rule that tells Make, Ninja or CMake when to run a command again. They only compare times, so besides the files
// that were read it lists:
//
// - the folders in which a link was followed or a file was missed (see Route::forks);
// - the outputs, so that deleting one counts as a change.
//
// Each prerequisite also gets an empty rule, which makes a missing one a change instead of an error.
//
// Two kinds of path are listed as a symbolic link to them, kept in a hidden folder beside the depfile. One has a
// character such as ';' for which the three tools have no common spelling. The other is an output that the build may
// declare as its own, since a command that depends on its own output is a cycle to Ninja.
#pragma once

#include "back/emit/publish.hpp"

namespace shv::tool {

class Depfile {
public:
    Depfile(fs::path path, fs::path target, Snapshot& inputs);

    /// Names the inputs once more, as seen from the working folder, so that a copy of the tree follows its own files.
    /// This is for when the build tool is known to work in the same folder.
    void add_relative_names();

    void add_output(const fs::path& output);

    [[nodiscard]] OutputFile file() const;

    /// To be called once all is published. If the target is `pack`, which is left untouched when it is unchanged, it
    /// gets the time of its newest prerequisite, or Make would never find it up to date.
    void finish(const fs::path& pack = {}) const;

private:
    void make_links() const;
    void date_target() const;
    void add(const fs::path& real, bool needs_link = false);

    fs::path path_;
    fs::path target_;
    fs::path link_folder_;
    fs::path link_folder_name_;
    Router router_;
    std::vector<fs::path> prerequisites_;  // the first input comes first
    std::set<fs::path> known_;
    std::map<fs::path, fs::path> links_;
};

}  // namespace shv::tool
