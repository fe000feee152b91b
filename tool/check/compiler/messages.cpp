#include "check/compiler/messages.hpp"

#include <cctype>
#include <charconv>
#include <set>

namespace shv::tool {
namespace {

std::string single_spaced(std::string_view text) {
    std::string result;
    for (const char c : trim(text)) {
        if (c != ' ' && c != '\n') {
            result += c;
        } else if (result.back() != ' ') {
            result += ' ';
        }
    }
    return result;
}

/// "' temp highp 3-component vector of float'" becomes "'vec3'".
void shorten_types(std::string& text) {
    constexpr std::array<std::pair<std::string_view, std::string_view>, 5> scalars{
        {{"float", ""}, {"double", "d"}, {"int", "i"}, {"uint", "u"}, {"bool", "b"}}};
    for (const auto& [scalar, prefix] : scalars) {
        for (const char n : {'2', '3', '4'}) {
            replace_all(text, concat(n, "-component vector of ", scalar), concat(prefix, "vec", n));
            for (const char m : {'2', '3', '4'}) {
                replace_all(text, concat(n, 'X', m, " matrix of ", scalar),
                            concat(prefix, "mat", n, n == m ? "" : concat('x', m)));
            }
        }
    }
    for (const char* noise :
         {"' temp ", "' global ", "' const ", "' uniform ", "' smooth in ", "' smooth out ", "' in ", "' out "}) {
        replace_all(text, noise, "'");
    }
    for (const char* precision : {"'highp ", "'mediump ", "'lowp "}) replace_all(text, precision, "'");
}

/// "pcf(s21;vf2;" becomes "pcf".
void drop_manglings(std::string& text) {
    for (auto open = text.find('('); open != std::string::npos; open = text.find('(', open + 1)) {
        const std::size_t end = std::min(text.find(' ', open), text.size());
        if (end == open + 1 || text[end - 1] == ';') text.erase(open, end - open);
    }
}

std::string reword(std::string_view subject, std::string reason) {
    shorten_types(reason);
    if (reason.starts_with("undeclared identifier")) return concat("'", subject, "' is not declared");
    if (reason.starts_with("no matching overloaded function"))
        return concat("no function '", subject, "' takes these arguments");
    if (reason.starts_with("redefinition")) return concat("'", subject, "' is already declared in this scope");
    if (reason.starts_with("extension not supported"))
        return concat("not validated: glslang does not know ", reason.substr(reason.rfind(' ') + 1));
    return subject.empty() ? reason : concat("'", subject, "': ", reason);
}

}  // namespace

CompileError first_error(std::string_view log, std::optional<std::size_t> shader) {
    constexpr std::string_view mark = "ERROR: ";
    if (const std::size_t start = log.find(mark); start != std::string_view::npos)
        log.remove_prefix(start + mark.size());
    log = log.substr(0, std::min(log.find("\nERROR"), log.find("\nWARNING")));

    CompileError error{shader, 0, {}, {}};
    if (log.starts_with("0:")) {
        log.remove_prefix(static_cast<std::size_t>(
            std::from_chars(log.data() + 2, log.data() + log.size(), error.line).ptr - log.data()));
        const std::size_t open = log.find('\'');
        const std::size_t close = log.find("' :", open);
        if (close != std::string_view::npos) {
            error.subject = log.substr(open + 1, close - open - 1);
            log.remove_prefix(close + 3);
        }
        if (contains(log, "extension not supported")) error.subject = trim(log).substr(trim(log).rfind(' ') + 1);
        error.message = reword(error.subject, single_spaced(log));
        return error;
    }
    if (log.starts_with("Linking ")) log.remove_prefix(log.find(':') + 1);
    error.message = single_spaced(log);
    shorten_types(error.message);
    drop_manglings(error.message);
    if (!error.message.empty())
        error.message[0] = static_cast<char>(std::tolower(static_cast<unsigned char>(error.message[0])));
    return error;
}

std::string with_its_line(const CompileError& error, std::string_view text) {
    const std::vector<std::string_view> lines = split(text, '\n');
    const bool has_line = error.line != 0 && error.line <= lines.size();
    return has_line ? concat(error.message, ", in: ", trim(lines[error.line - 1])) : error.message;
}

std::optional<CompileError> call_without_body(std::string_view tree, std::size_t shader) {
    const std::vector<std::string_view> lines = split(tree, '\n');
    const auto signature_after = [](std::string_view line, std::string_view label) {
        const std::size_t at = line.find(label);
        const std::string_view rest = at == std::string_view::npos ? "" : line.substr(at + label.size());
        return rest.substr(0, rest.find(' '));
    };
    std::set<std::string_view> defined{""};
    for (const std::string_view line : lines) defined.insert(signature_after(line, "Function Definition: "));
    for (const std::string_view line : lines) {
        const std::string_view called = signature_after(line, "Function Call: ");
        if (defined.contains(called)) continue;
        const std::string name(called.substr(0, called.find('(')));
        return CompileError{shader, 0, name, concat("function '", name, "' is called, but has no body")};
    }
    return {};
}

}  // namespace shv::tool
