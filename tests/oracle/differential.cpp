// Holds the tool against the oracle on as many random programs as you like.
#include <fstream>
#include <iostream>

#include "oracle/comparison.hpp"

namespace {

using namespace shv;

constexpr const char* usage =
    "usage: differential FIRST_SEED COUNT [PROJECT]\n"
    "         Generates programs, or mutates the project's last one. One that differs is left in difference-SEED/.\n"
    "       differential variants COUNT PROJECT\n"
    "         Checks the output for random masks. The project has one program, and effects on bits 0, 1, 2...\n";

int check_variants(std::uint64_t count, const char* project_file) {
    oracle::Random random(0);
    const oracle::Sample sample = oracle::sample_of_project(project_file, 64, random);
    const tool::Project project = tool::load_project(project_file);
    tool::Workers workers(0);
    const tool::Build build(project, {}, workers);
    const testing::Built built{build.diagnostics(), 0, has_errors(build.diagnostics()) ? "" : build.pack().bytes()};
    std::size_t linked = 0;
    for (std::uint64_t done = 0; done < count;) {
        const std::uint64_t mask = random.below(std::size_t{1} << sample.effects.size());
        if (!oracle::is_legal(sample, mask)) continue;
        ++done;
        linked += oracle::link_on_mesa(oracle::variant_texts(sample, mask)).name != 0 ? 1 : 0;
        if (const std::string difference = oracle::check_variant(sample, built.reader(), mask); !difference.empty()) {
            std::cout << "mask " << mask << ": " << difference << '\n';
            return 1;
        }
    }
    std::cout << count << " variants have the right tokens; Mesa links " << linked
              << " of the originals, and the output for each as reflected\n";
    return 0;
}

int run(std::uint64_t first, std::uint64_t count, const char* project) {
    std::size_t faulty = 0;
    std::size_t partly = 0;
    std::size_t without_mesa = 0;
    std::size_t differences = 0;
    for (std::uint64_t seed = first; seed < first + count; ++seed) {
        oracle::Random random(seed);
        constexpr std::size_t free_effects = 5;
        oracle::Sample sample =
            project != nullptr ? oracle::sample_of_project(project, free_effects, random) : oracle::generate(random);
        for (std::size_t edits = project != nullptr ? random.below(3) : 0; edits > 0; --edits)
            oracle::mutate(sample, random);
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
    std::cout << count << " programs, " << faulty << " with faults (" << partly << " in only some variants), "
              << without_mesa << " with a variant that only glslang compiles, " << differences << " differences\n";
    return differences == 0 ? 0 : 1;
}

}  // namespace

int main(int argc, char** argv) try {
    if (argc == 4 && std::string_view(argv[1]) == "variants") return check_variants(std::stoull(argv[2]), argv[3]);
    if (argc == 3 || argc == 4) return run(std::stoull(argv[1]), std::stoull(argv[2]), argv[3]);
    std::cerr << usage;
    return 2;
} catch (const std::exception& error) {
    std::cerr << error.what() << '\n';
    return 2;
}
