// A rebuild takes over the programs whose settings and files have not changed. Each kept program has a record of what
// it was built from. Between runs the records are in a hidden file beside the pack, and the programs in the pack.
#pragma once

#include "back/emit/outputs.hpp"
#include "driver/program.hpp"

namespace shv::tool {

class KeptPrograms {
public:
    /// Adds those of the last build into `folder`. A record that is missing, damaged or of another pack adds none.
    void load(const Project& project, const fs::path& folder);

    /// The kept program if it is unchanged. Otherwise it is built, and kept if it passes. Any number of threads may
    /// call this at once.
    ProgramResult build(const ProgramEntry& entry, const BuildContext& context);

    /// Forgets the programs that the project no longer has.
    void retain(const Project& project);

    /// The file for `load`, given the pack of a build that passed. Its bytes are empty for a project so small that it
    /// builds about as fast without.
    [[nodiscard]] OutputFile file(const Project& project, const Pack& pack, const fs::path& folder) const;

private:
    struct Kept {
        std::string record;
        std::vector<PackedEdition> editions;
    };

    std::mutex mutex_;
    std::map<std::string, Kept, std::less<>> programs_;
};

}  // namespace shv::tool
