// The strongest way to validate variants one by one that we know, to measure the tool against. It runs glslang in
// process on all cores, skips the effects that a stage never names, and compiles each distinct preprocessed text once.
// It links nothing and writes nothing.
#include <array>
#include <atomic>
#include <fstream>
#include <iostream>
#include <iterator>
#include <mutex>

#include <set>
#include <sstream>
#include <thread>
#include <unordered_set>

#include <glslang/Public/ResourceLimits.h>
#include <glslang/Public/ShaderLang.h>
#include <xxhash.h>

namespace {

struct Stage {
    EShLanguage language;
    std::string text;
};

struct Job {
    const Stage* stage;
    std::string preamble;
};

bool names(const std::string& text, const std::string& word) {
    const auto is_word_part = [](char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; };
    for (auto at = text.find(word); at != std::string::npos; at = text.find(word, at + 1)) {
        if (!is_word_part(text[at - 1]) && !is_word_part(text[at + word.size()])) return true;
    }
    return false;
}

void add_jobs(const Stage& stage, const std::vector<std::string>& effects, const std::vector<std::uint64_t>& masks,
              std::vector<Job>& jobs) {
    std::uint64_t named = 0;
    for (std::size_t bit = 0; bit < effects.size(); ++bit)
        named |= names(stage.text, effects[bit]) ? std::uint64_t{1} << bit : 0;
    std::set<std::uint64_t> seen;
    for (const std::uint64_t mask : masks) {
        if (!seen.insert(mask & named).second) continue;
        std::string& preamble = jobs.emplace_back(Job{&stage, {}}).preamble;
        for (std::size_t bit = 0; bit < effects.size(); ++bit) {
            if (((mask & named) >> bit & 1) != 0) preamble += "#define " + effects[bit] + " 1\n";
        }
    }
}

class Compiler {
public:
    bool passes(const Job& job) {
        std::string text;
        glslang::TShader::ForbidIncluder no_includes;
        const char* source = job.stage->text.c_str();
        glslang::TShader original(job.stage->language);
        original.setStrings(&source, 1);
        original.setPreamble(job.preamble.c_str());
        if (!original.preprocess(GetDefaultResources(), 110, ENoProfile, false, false, EShMsgOnlyPreprocessor, &text,
                                 no_includes))
            return false;
        if (const std::lock_guard lock(mutex_); !seen_.insert(XXH3_64bits(text.data(), text.size())).second)
            return true;

        source = text.c_str();
        glslang::TShader preprocessed(job.stage->language);
        preprocessed.setStrings(&source, 1);
        return preprocessed.parse(GetDefaultResources(), 110, false, EShMsgDefault);
    }

    [[nodiscard]] std::size_t distinct_texts() const { return seen_.size(); }

private:
    std::mutex mutex_;
    std::unordered_set<std::uint64_t> seen_;
};

std::string contents(const char* path) { return (std::stringstream() << std::ifstream(path).rdbuf()).str(); }

}  // namespace

int main(int argc, char** argv) {
    if (argc != 4) {
        std::cerr << "usage: enumerate MASKS VERTEX FRAGMENT\nMASKS has the effects on one line, and then the masks.\n";
        return 2;
    }
    std::ifstream list(argv[1]);
    std::string first_line;
    std::getline(list, first_line);
    std::istringstream words(first_line);
    const std::vector<std::string> effects{std::istream_iterator<std::string>(words), {}};
    const std::vector<std::uint64_t> masks{std::istream_iterator<std::uint64_t>(list), {}};
    const std::array stages{Stage{EShLangVertex, contents(argv[2])}, Stage{EShLangFragment, contents(argv[3])}};
    std::vector<Job> jobs;
    for (const Stage& stage : stages) add_jobs(stage, effects, masks, jobs);

    glslang::InitializeProcess();
    Compiler compiler;
    std::atomic<std::size_t> next = 0;
    std::atomic<std::size_t> failed = 0;
    std::vector<std::thread> threads(std::thread::hardware_concurrency());
    for (std::thread& thread : threads) {
        thread = std::thread([&] {
            for (std::size_t i = next++; i < jobs.size(); i = next++) failed += compiler.passes(jobs[i]) ? 0 : 1;
        });
    }
    for (std::thread& thread : threads) thread.join();
    std::cout << jobs.size() << " stages, " << compiler.distinct_texts() << " distinct, " << failed << " failed\n";
    return failed == 0 && !jobs.empty() ? 0 : 1;
}
