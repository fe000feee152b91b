#include <algorithm>
#include <fstream>
#include <regex>
#include <sstream>

#include "oracle/oracle.hpp"
#include "project/project.hpp"

namespace shv::oracle {
namespace {

namespace fs = std::filesystem;

struct Span {
    std::size_t begin;
    std::size_t end;
};

bool is_word(char c) { return std::isalnum(static_cast<unsigned char>(c)) != 0 || c == '_'; }

struct Code {
    std::vector<Span> lines;
    std::vector<Span> words;
    std::vector<Span> marks;
};

/// The parts of the lines that are neither directives nor comments.
Code code_in(const std::string& text) {
    Code code;
    bool continued = false;
    std::vector<std::string_view> macros;
    for (std::size_t begin = 0, end = 0; begin < text.size(); begin = end + 1) {
        end = std::min(text.find('\n', begin), text.size());
        const std::string_view line = std::string_view(text).substr(begin, end - begin);
        const bool is_plain = !continued && line.find_first_of("#\\") == std::string::npos &&
                              line.find("//") == std::string::npos && line.find("/*") == std::string::npos &&
                              line.find("*/") == std::string::npos;
        continued = line.ends_with('\\');
        if (line.find("#define ") != std::string::npos && line.find('(') != std::string::npos) {
            const std::string_view defined = line.substr(line.find("#define ") + 8);
            if (const std::size_t length = defined.find_first_of("( \t");
                length != std::string::npos && defined[length] == '(')
                macros.push_back(defined.substr(0, length));
        }
        if (!is_plain || line.find_first_not_of(" \t\r") == std::string::npos) continue;
        code.lines.push_back({begin, end});
        // glslang refuses directives inside a macro call, which the tool allows.
        if (std::ranges::any_of(macros, [&](std::string_view macro) { return line.find(macro) != std::string::npos; }))
            continue;
        for (std::size_t at = begin; at < end; ++at) {
            if (std::string_view("(){}[],;").find(text[at]) != std::string::npos) code.marks.push_back({at, at + 1});
            if (!is_word(text[at])) continue;
            const std::size_t first = at;
            const bool is_number = std::isdigit(static_cast<unsigned char>(text[at])) != 0;
            while (is_word(text[at + 1]) || (is_number && text[at + 1] == '.')) ++at;
            code.words.push_back({first, at + 1});
        }
    }
    return code;
}

std::string with_includes(const fs::path& file, const std::vector<fs::path>& folders, std::vector<fs::path> open) {
    static const std::regex include(R"(^\s*#\s*(?:pragma\s+)?include\s*["<](.*)[">].*)");
    if (std::ranges::find(open, file) != open.end()) return {};
    open.push_back(file);
    std::ifstream stream(file);
    std::string text;
    std::smatch match;
    for (std::string line; std::getline(stream, line);) {
        if (line.find("include") == std::string::npos || !std::regex_match(line, match, include)) {
            if (line != "#pragma once") text += line + '\n';
            continue;
        }
        fs::path found = file.parent_path() / match.str(1);
        for (const fs::path& folder : folders) {
            if (!fs::exists(found)) found = folder / match.str(1);
        }
        text += with_includes(found.lexically_normal(), folders, open);
    }
    return text;
}

}  // namespace

void mutate(Sample& sample, Random& random) {
    std::string& text =
        std::next(sample.files.begin(), static_cast<std::ptrdiff_t>(random.below(sample.files.size())))->second;
    const Code code = code_in(text);
    const auto spelling = [&](Span span) { return text.substr(span.begin, span.end - span.begin); };
    const std::size_t kind = random.below(6);
    const std::vector<Span>& places = kind < 3 ? code.lines : kind < 5 ? code.words : code.marks;
    const std::size_t index = random.below(places.size());
    const Span place = places[index];
    const Span neighbour =
        places[std::min(places.size() - 1, index - std::min<std::size_t>(index, 20) + random.below(40))];

    const std::string old = spelling(place);
    const std::string changed = kind == 1   ? old + '\n' + old
                                : kind == 2 ? old + '\n' + spelling(neighbour)
                                : kind == 3 ? spelling(neighbour)
                                            : "";
    const std::string edit = random.percent(10) ? changed
                                                : "\n#if " + random_condition(random, sample.effects) + '\n' + changed +
                                                      "\n#else\n" + old + "\n#endif\n";
    text.replace(place.begin, place.end - place.begin, edit);
}

Sample sample_of_project(const std::string& project_file, std::size_t free_effects, Random& random) {
    const tool::Project project = tool::load_project(project_file);
    Sample sample;
    std::vector<fs::path> folders;
    for (const tool::Location& folder : project.include_dirs) folders.push_back(folder.path);
    for (const tool::SourceEntry& source : project.programs.back().sources) {
        sample.files[source.stage == pack::Stage::vertex ? "main.vert" : "main.frag"] =
            with_includes(source.location.path, folders, {});
    }
    for (const tool::Define& define : project.heading(pack::Stage::fragment, nullptr).defines)
        sample.defines[define.name] = *define.text;
    std::vector<std::string> all;
    for (const tool::Effect& effect : project.effects) all.push_back(effect.name);
    for (std::size_t i = all.size(); i > 1 && free_effects < all.size(); --i)
        std::swap(all[i - 1], all[random.below(i)]);

    std::uint64_t mask = 0;
    do {
        mask = random.below(std::size_t{1} << all.size());
    } while (std::ranges::any_of(project.rules, [&](const tool::Rule& rule) { return !holds(rule.text, all, mask); }));
    for (const tool::Rule& rule : project.rules) sample.rules.push_back(rule.text);
    for (std::size_t bit = 0; bit < all.size(); ++bit) {
        if (bit < free_effects) {
            sample.effects.push_back(all[bit]);
            continue;
        }
        const bool on = (mask >> bit & 1) != 0;
        if (on) sample.defines[all[bit]] = "1";
        for (std::string& rule : sample.rules)
            rule = std::regex_replace(rule, std::regex("\\b" + all[bit] + "\\b"), on ? "1" : "0");
    }
    return sample;
}

}  // namespace shv::oracle
