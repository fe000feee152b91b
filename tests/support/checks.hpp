// Short ways to say what a small shader should do.
#pragma once

#include <gmock/gmock.h>
#include <gtest/gtest.h>

#include "support/test_project.hpp"

namespace shv::testing {

using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using ::testing::Not;

/// PREFIX0, PREFIX1 and so on.
inline std::vector<std::string> numbered(const std::string& prefix, int count) {
    std::vector<std::string> names;
    names.reserve(static_cast<std::size_t>(count));
    for (int i = 0; i < count; ++i) names.push_back(prefix + std::to_string(i));
    return names;
}

/// `pattern` once for each number below `count`, which replaces every @.
inline std::string repeat(std::string_view pattern, int count) {
    std::string text;
    for (int i = 0; i < count; ++i) {
        for (const char c : pattern) text += c == '@' ? std::to_string(i) : std::string(1, c);
    }
    return text;
}

inline Built build_fragment(const std::string& text, const std::vector<std::string>& effects = {"A", "B"},
                            const tool::BuildOptions& options = {}) {
    return build(project_of({{"main.frag", text}}, effects), options);
}

/// The last stage of the first program.
inline std::string text_of(const Built& built, std::uint64_t mask, pack::Form form = pack::Form::portable) {
    const pack::Reader reader = built.reader();
    const auto stages = reader[reader.edition(0).stages];
    return reader.text(stages[stages.size() - 1], mask, form);
}

/// Each error as "file:line: message when condition".
inline std::vector<std::string> errors_of(const Built& built) {
    std::vector<std::string> lines;
    for (const tool::Diagnostic& e : built.errors()) {
        lines.push_back(tool::concat(e.place.file, ':', e.place.line, ": ", e.message, " when ", e.reach.when));
    }
    return lines;
}

}  // namespace shv::testing
