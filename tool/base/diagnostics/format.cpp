#include "base/diagnostics/format.hpp"

#include <map>

#include "base/support/json.hpp"
#include "base/support/text.hpp"

namespace shv::tool {
namespace {

std::string_view name_of(Severity severity) { return severity == Severity::error ? "error" : "warning"; }

constexpr bool continues_character(char c) { return (c & 0xC0) == 0x80; }

class Printer {
public:
    Printer(ErrorFormat format, bool colour) : format_(format), colour_(colour) {}

    void print(const Diagnostic& diagnostic) {
        message(diagnostic.place, name_of(diagnostic.severity), diagnostic.message);
        for (const Note& note : diagnostic.notes) message(note.place, "note", note.message);
        if (!diagnostic.reach.program.empty()) message({}, "note", reach(diagnostic.reach));
        if (const std::string& rule = diagnostic.reach.rule; !rule.empty()) {
            message({}, "note",
                    concat("if the game never uses the variants of ", diagnostic.reach.program,
                           " that fail, add to its rules: ", Json(rule).dump()));
        }
    }

    std::string text() && { return std::move(text_); }

private:
    static std::string reach(const Reach& reach) {
        constexpr std::size_t longest = 300;
        const std::string program =
            concat("in program ", reach.program, reach.target.empty() ? "" : " for ", reach.target);
        if (reach.when == "1")
            return concat(program, reach.example.empty() || reach.total == 1 ? "" : ", in every variant");
        const std::string when =
            reach.when.size() > longest ? reach.when.substr(0, reach.when.rfind(' ', longest)) + " ..." : reach.when;
        return concat(program, reach.complete ? " when " : " at least when ", when, " (", with_commas(reach.variants),
                      " of ", counted(reach.total, "variant"), "), for example --mask ", reach.example);
    }

    void styled(std::string_view code, std::string_view text) {
        if (colour_) append(text_, "\033[", code, 'm');
        // Control characters in the user's files must not reach the terminal as commands.
        for (const char c : text) text_ += static_cast<unsigned char>(c) < ' ' && c != '\t' ? '?' : c;
        if (colour_) text_ += "\033[0m";
    }

    void message(const Place& place, std::string_view kind, std::string_view what) {
        std::string where = place.file;
        if (place.line != 0)
            where += format_ == ErrorFormat::msvc ? concat('(', place.line, ',', place.column, ')')
                                                  : concat(':', place.line, ':', place.column);
        if (!where.empty()) styled("1", where + ": ");
        styled(kind == "error" ? "1;31" : kind == "warning" ? "1;35" : "1;36", concat(kind, ": "));
        styled(kind == "note" ? "0" : "1", what);
        text_ += '\n';
        if (!place.source_line.empty() && place.column != 0) excerpt(place);
    }

    /// The line with a caret under the place; of a long one, only the part around it.
    void excerpt(const Place& place) {
        constexpr std::size_t margin = 60;
        const std::string_view line = place.source_line;
        const std::size_t at = std::min<std::size_t>(place.column - 1 - place.skipped, line.size());
        const bool is_long = line.size() > 3 * margin;
        std::size_t begin = is_long ? at - std::min(at, margin) : line.find_first_not_of(" \t");
        std::size_t end = is_long ? std::min(line.size(), at + margin) : line.size();
        begin = std::min(begin, at);
        while (begin < at && continues_character(line[begin])) ++begin;
        while (end < line.size() && continues_character(line[end])) ++end;

        const std::string_view lead = is_long && begin > 0 ? "  ..." : "  ";
        styled("0", concat(lead, line.substr(begin, end - begin), end < line.size() ? "..." : ""));
        text_.append("\n").append(lead.size(), ' ');
        for (const char c : line.substr(begin, at - begin)) {
            if (!continues_character(c)) text_ += c == '\t' ? '\t' : ' ';
        }
        const std::size_t width = std::clamp<std::size_t>(place.width, 1, std::max<std::size_t>(1, end - at));
        styled("1;32", concat('^', std::string(width - 1, '~')));
        text_ += '\n';
    }

    ErrorFormat format_;
    bool colour_;
    std::string text_;
};

Json place_json(const Place& place) { return {{"file", place.file}, {"line", place.line}, {"column", place.column}}; }

Json to_json(const Diagnostic& diagnostic) {
    const Reach& reach = diagnostic.reach;
    Json json{{"severity", name_of(diagnostic.severity)}};
    json.update(place_json(diagnostic.place));
    json.update({{"message", diagnostic.message},
                 {"program", reach.program},
                 {"when", reach.when},
                 {"variants", reach.variants},
                 {"complete", reach.complete},
                 {"example", reach.example},
                 {"notes", Json::array()}});
    if (const std::optional<Fix>& fix = diagnostic.fix)
        json["fix"] = {{"end_line", fix->end_line}, {"end_column", fix->end_column}, {"text", fix->text}};
    if (!reach.target.empty()) json["target"] = reach.target;
    if (!reach.rule.empty()) json["rule"] = reach.rule;
    for (const Note& note : diagnostic.notes) {
        json["notes"].push_back(place_json(note.place));
        json["notes"].back()["message"] = note.message;
    }
    return json;
}

/// People want to read once what several targets have in common.
Diagnostics with_targets_joined(const Diagnostics& diagnostics) {
    Diagnostics joined;
    std::map<Json, std::size_t> positions;
    for (const Diagnostic& diagnostic : diagnostics) {
        Json rest = to_json(diagnostic);
        if (rest.erase("target") != 0) {
            const auto [earlier, is_new] = positions.emplace(std::move(rest), joined.size());
            if (!is_new) {
                append(joined[earlier->second].reach.target, " and ", diagnostic.reach.target);
                continue;
            }
        }
        joined.push_back(diagnostic);
    }
    return joined;
}

}  // namespace

std::string format_diagnostics(const Diagnostics& diagnostics, ErrorFormat format, bool colour) {
    if (format == ErrorFormat::json) {
        Json all = Json::array();
        for (const Diagnostic& diagnostic : diagnostics) all.push_back(to_json(diagnostic));
        return to_text(all);
    }
    Printer printer(format, colour);
    for (const Diagnostic& diagnostic : with_targets_joined(diagnostics)) printer.print(diagnostic);
    return std::move(printer).text();
}

}  // namespace shv::tool
