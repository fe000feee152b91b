// What existing shaders say about the project that they need. It reads all branches and expands nothing.
#pragma once

#include <set>
#include <span>

#include "front/preprocess/sources.hpp"
#include "project/settings.hpp"

namespace shv::tool {

struct SurveyedFile {
    fs::path path;
    bool has_sections = false;
    /// Macros that conditionals test, in order.
    std::vector<std::string_view> tested;
    std::vector<const SurveyedFile*> includes;
};

class Survey {
public:
    /// Includes that are not beside their file are looked for in `folders`.
    explicit Survey(std::vector<fs::path> folders) : folders_(std::move(folders)) {}

    /// With all that it includes. Throws Fatal if it cannot be read.
    const SurveyedFile& read(const fs::path& path);

    /// Those that a file or its includes test, and that neither a shader nor the driver defines.
    [[nodiscard]] std::vector<std::string_view> open_macros(const SurveyedFile& file) const;

    /// The values that a macro needs for each comparison with a number to go both ways; empty for an on/off one.
    [[nodiscard]] std::set<std::int64_t> values_of(std::string_view macro) const;

    /// The names that macros are compared with, as in `MODE == MODE_FAST`, and that no shader defines. Each is given a
    /// number.
    [[nodiscard]] std::map<std::string_view, std::int64_t> enumerators() const;

    [[nodiscard]] bool is_included(const SurveyedFile& file) const;
    [[nodiscard]] const std::set<fs::path>& include_dirs() const { return include_dirs_; }

private:
    using Line = std::span<const Lexeme>;

    void directive(SurveyedFile& file, Line line);
    void condition(SurveyedFile& file, Line line);
    void include(SurveyedFile& file, Line line);

    Sources sources_;
    std::vector<fs::path> folders_;
    std::map<const SourceFile*, SurveyedFile> files_;
    std::map<std::string_view, std::optional<std::int64_t>> defined_;
    std::set<std::pair<std::string_view, std::string_view>> compared_;
    std::map<std::string_view, std::set<std::int64_t>> values_;
    std::set<fs::path> include_dirs_;
    std::size_t depth_ = 0;
};

}  // namespace shv::tool
