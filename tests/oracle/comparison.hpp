#pragma once

#include "oracle/oracle.hpp"
#include "support/test_project.hpp"

namespace shv::oracle {

struct Comparison {
    std::size_t legal_masks = 0;
    std::size_t failing_masks = 0;
    bool judged_by_mesa = true;
    /// Empty if the tool and the oracle agree.
    std::string difference;
};

testing::Files files_of(const Sample& sample);

/// Compares the sets of failing masks. If none fails, also checks one variant's output with `check_variant`.
Comparison compare(const Sample& sample, Random& random, const tool::BuildOptions& options = {});

/// What is wrong with a variant in a pack, if anything: its tokens must be those of glslang's preprocessor on the
/// original files, and on Mesa it must have the reflected uniforms, locations, units and offsets.
std::string check_variant(const Sample& sample, const pack::Reader& reader, std::uint64_t mask);

}  // namespace shv::oracle
