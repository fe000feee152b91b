#pragma once

#include <cstdint>
#include <map>
#include <random>
#include <string>
#include <vector>

namespace shv::oracle {

/// One program with few enough effects to try every mask. Effect i has bit i.
struct Sample {
    std::map<std::string, std::string> files;  ///< main.vert, main.frag and so on, without includes
    std::vector<std::string> effects;
    std::vector<std::string> rules;
    std::map<std::string, std::string> defines;
};

/// The same numbers from the same seed with every standard library.
class Random {
public:
    explicit Random(std::uint64_t seed) : engine_(seed) {}

    std::size_t below(std::size_t bound) { return engine_() % bound; }
    bool percent(std::size_t chance) { return below(100) < chance; }
    template <class Range>
    const auto& one_of(const Range& range) {
        return range[below(std::size(range))];
    }

private:
    std::mt19937_64 engine_;
};

/// A condition for `#if` on one to three of the effects.
std::string random_condition(Random& random, const std::vector<std::string>& effects);

/// A program put together from the features in tests/oracle/features.txt, or from only the one named.
Sample generate(Random& random, std::string_view feature = {});

/// Makes one small edit, most often for only some masks.
void mutate(Sample& sample, Random& random);

/// The last program of a project, with its includes written out and all but `free_effects` effects fixed at random.
Sample sample_of_project(const std::string& project_file, std::size_t free_effects, Random& random);

}  // namespace shv::oracle
