#include <algorithm>
#include <array>
#include <fstream>
#include <iterator>
#include <sstream>

#include "base/support/text.hpp"
#include "oracle/sample.hpp"

namespace shv::oracle {
namespace {

using tool::replace_all;

struct Feature {
    std::string name;
    std::vector<std::string> versions;
    std::map<std::string, std::vector<std::string>> sections;

    [[nodiscard]] bool suits(const std::string& version) const {
        const bool early = version == "120" || version == "100";
        return std::ranges::any_of(versions, [&](const std::string& listed) {
            // From 130 to 410 Mesa links an input that nothing produces, which other drivers and the tool refuse.
            return listed == version || listed == "all" || (listed == "modern" && !early) ||
                   (listed == "linked" && version != "330");
        });
    }
};

const std::vector<Feature>& features() {
    static const std::vector<Feature> all = [] {
        std::vector<Feature> read;
        std::ifstream file(SHV_SOURCE_DIR "/tests/oracle/features.txt");
        std::string section;
        for (std::string line; std::getline(file, line);) {
            if (line.starts_with("= ")) {
                std::istringstream words(line.substr(line.find(' ', 2)));
                read.push_back(
                    {line.substr(2, line.find(' ', 2) - 2), {std::istream_iterator<std::string>(words), {}}, {}});
            } else if (line.starts_with("- ")) {
                section = line.substr(2);
            } else if (!line.empty() && !line.starts_with("//")) {
                read.back().sections[section].push_back(line);
            }
        }
        if (read.empty()) throw std::runtime_error("cannot read features.txt");
        return read;
    }();
    return all;
}

class Generator {
public:
    explicit Generator(Random& random) : random_(random) {}

    Sample run(std::string_view only) && {
        constexpr std::array versions{"120", "330", "430", "430", "450", "450", "100", "300", "310"};
        const auto chosen = std::ranges::find(features(), only, &Feature::name);
        do {
            version_ = random_.one_of(versions);
        } while (chosen != features().end() && !chosen->suits(version_));
        sample_.effects = {"A", "B", "C", "D", "E"};
        if (random_.percent(15)) sample_.rules.push_back(random_.percent(50) ? "!A || B" : "!(C && D)");
        daring_ = 10 + random_.below(45);
        sections_["vert"] = sections_["frag"] = "";
        for (std::size_t count = only.empty() ? 1 + random_.below(5) / 2 : 1; count > 0;) {
            const Feature& feature = only.empty() ? random_.one_of(features()) : *chosen;
            if (!feature.suits(version_)) continue;
            --count;
            const std::string suffix = random_.percent(5) ? "" : std::to_string(count);
            for (const auto& [section, lines] : feature.sections) {
                for (std::string line : lines) {
                    replace_all(line, "@", suffix);
                    sections_[section] += this->line(line);
                }
            }
        }
        for (const char* stage : {"vert", "tesc", "tese", "geom", "frag", "comp"}) {
            if (sections_.contains(stage) && (stage == std::string("comp") || !sections_.contains("comp")))
                write_stage(stage);
        }
        if (random_.percent(25)) mutate(sample_, random_);
        return std::move(sample_);
    }

private:
    std::string condition() { return random_condition(random_, sample_.effects); }

    std::string line(std::string_view text) {
        if (!text.starts_with("? ")) return choices(text) + '\n';
        std::string body = choices(text.substr(2)) + '\n';
        if (random_.percent(20)) return body;
        return "#if " + condition() + '\n' + body + "#endif\n";
    }

    /// Reads up to the end of the text or of the enclosing alternative.
    std::string choices(std::string_view& text, bool nested) {
        std::string result;
        while (!text.empty()) {
            const bool closes = text.starts_with("]]") && !text.starts_with("]]]");
            if (nested && (closes || text[0] == '|')) break;
            if (!text.starts_with("[[")) {
                result += text[0];
                text.remove_prefix(1);
                continue;
            }
            text.remove_prefix(1);
            std::vector<std::string> alternatives;
            do {
                text.remove_prefix(1);
                alternatives.push_back(choices(text, true));
            } while (text[0] == '|');
            text.remove_prefix(2);
            result += choose(alternatives);
        }
        return result;
    }
    std::string choices(std::string_view text) { return choices(text, false); }

    std::string choose(std::vector<std::string> alternatives) {
        if (!random_.percent(daring_) || alternatives[0] == alternatives[1]) return alternatives[0];
        if (random_.percent(12)) return random_.one_of(alternatives);
        const bool by_macro = random_.percent(25) && std::ranges::none_of(alternatives, [](const std::string& a) {
                                  return a.find('#') != std::string::npos;
                              });
        const std::string macro = "M" + std::to_string(macro_count_++);
        const auto branch = [&](const std::string& text) {
            return (by_macro ? "#define " + macro + ' ' : "") + text + '\n';
        };
        std::string chain = "#if " + condition() + '\n';
        chain += branch(alternatives[1 + random_.below(alternatives.size() - 1)]);
        if (random_.percent(30)) {
            chain += "#elif " + condition() + '\n';
            chain += branch(random_.one_of(alternatives));
        }
        chain += "#else\n" + branch(alternatives[0]) + "#endif\n";
        if (!by_macro) return '\n' + chain;
        macros_ += chain;
        return ' ' + macro + ' ';
    }

    void write_stage(const std::string& stage) {
        const bool early = version_ == "120" || version_ == "100";
        const bool es = version_ == "100" || version_ == "300" || version_ == "310";
        std::string text =
            "#version " + version_ + (es && !early ? " es\n" : "\n") + sections_[stage + " top"] + macros_;
        std::string body = sections_[stage + " main"];
        if (stage == "vert") {
            text += early ? "attribute vec4 position;\n" : "in vec4 position;\n";
            body = "vec4 p = position;\n" + body + "gl_Position = p;\n";
        } else if (stage == "frag") {
            text += std::string(es ? "precision mediump float;\n" : "") + "uniform float t;\n" +
                    (early ? "" : "layout(location = 0) out vec4 colour;\n");
            body = "vec4 c = vec4(t);\n" + body + (early ? "gl_FragColor = c;\n" : "colour = c;\n");
        }
        text += sections_[stage] + "void main() {\n" + body + "}\n";
        // Unrelated conditions pull the cover's few variants away from the ones that would fail.
        for (std::size_t decoy = random_.below(4); decoy > 0; --decoy) {
            text += "#if " + condition() + "\nuniform bool decoy" + std::to_string(decoy) + ";\n#endif\n";
        }
        replace_all(text, "OUT ", early ? "varying " : "out ");
        replace_all(text, "IN ", early ? "varying " : "in ");
        if (version_ == "120") {
            for (const char* precision : {"precision mediump float;", "highp ", "mediump "})
                replace_all(text, precision, "");
        }
        sample_.files["main." + stage] = text;
    }

    Random& random_;
    Sample sample_;
    std::string version_;
    std::size_t daring_ = 0;
    std::map<std::string, std::string> sections_;
    std::string macros_;
    int macro_count_ = 0;
};

}  // namespace

std::string random_condition(Random& random, const std::vector<std::string>& effects) {
    std::string text;
    for (std::size_t count = 1 + random.below(3); count > 0; --count) {
        if (!text.empty()) text += random.percent(80) ? " && " : " || ";
        text += random.percent(40) ? "!defined(" : "defined(";
        text += random.one_of(effects) + ')';
    }
    return text;
}

Sample generate(Random& random, std::string_view feature) { return Generator(random).run(feature); }

}  // namespace shv::oracle
