// Holds the tool against the oracle on as many random programs as you like.
#include <fstream>
#include <iostream>

#include "oracle/comparison.hpp"

namespace {

using namespace shv;

constexpr const char* usage =
    "usage: differential FIRST_SEED COUNT [PROJECT]\n"
    "Generates programs or, with PROJECT, mutates its last program. One that differs is left in difference-SEED/.\n";

int run(std::uint64_t first, std::uint64_t count, const char* project) {
    std::size_t faulty = 0;
    std::size_t partly = 0;
    std::size_t without_mesa = 0;
    std::size_t differences = 0;
    for (std::uint64_t seed = first; seed < first + count; ++seed) {
        oracle::Random random(seed);
        constexpr std::size_t free_effects = 5;
        oracle::Sample sample = project != nullptr ? oracle::sample_of_project(project, free_effects, random) : oracle::generate(random);
        for (std::size_t edits = project != nullptr ? random.below(3) : 0; edits > 0; --edits) oracle::mutate(sample, random);
        const oracle::Comparison result = oracle::compare(sample, random);
        faulty += result.failing_masks > 0 ? 1 : 0;
        partly += result.failing_masks > 0 && result.failing_masks < result.legal_masks ? 1 : 0;
        without_mesa += result.judged_by_mesa ? 0 : 1;
        if (result.difference.empty()) continue;
        ++differences;
        const std::filesystem::path folder = "difference-" + std::to_string(seed);
        std::filesystem::create_directory(folder);
        for (const auto& [name, text] : oracle::files_of(sample)) std::ofstream(folder / name) << text;
        std::cout << "== seed " << seed << ": " << result.difference << std::endl;
    }
    std::cout << count << " programs, " << faulty << " with faults (" << partly << " in only some variants), " << without_mesa
              << " with a variant that only glslang compiles, " << differences << " differences\n";
    return differences == 0 ? 0 : 1;
}

}  // namespace

int main(int argc, char** argv) try {
    if (argc == 3 || argc == 4) return run(std::stoull(argv[1]), std::stoull(argv[2]), argv[3]);
    std::cerr << usage;
    return 2;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
}
