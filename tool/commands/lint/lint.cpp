#include "commands/lint/lint.hpp"

#include <set>

#include "base/condition/queries.hpp"
#include "commands/lint/idioms.hpp"
#include "front/preprocess/stage_files.hpp"

namespace shv::tool {
namespace lint {
namespace {

/// `// nolint` silences all checks on its line, and `// nolint(mix, dot)` those.
bool silences(std::string_view line, std::string_view check) {
    const std::string comment = lowered(line.substr(std::min({line.find("//"), line.find("/*"), line.size()})));
    const std::size_t at = comment.find("nolint");
    if (at == std::string::npos) return false;
    const std::string_view rest = std::string_view(comment).substr(at + 6);
    return !rest.starts_with('(') || std::ranges::any_of(split(rest.substr(1, rest.find(')') - 1), ','),
                                                         [&](std::string_view named) { return trim(named) == check; });
}

/// One arm of an `if`: `target = value;` or `return value;`.
struct Arm {
    const Node* target;
    const Node* value;
};

std::optional<Arm> read_arm(TreeReader& reader) {
    const bool has_braces = reader.accept("{");
    const bool returns = reader.accept("return");
    const Node* node = reader.expression();
    if (node == nullptr || (!returns && !node->is("=")) || !reader.accept(";") || (has_braces && !reader.accept("}")))
        return {};
    return returns ? Arm{nullptr, node} : Arm{node->parts[0], node->parts[1]};
}

class Linter {
public:
    Linter(const Module& stage, const Settings& settings, Diagnostics& findings)
        : text_(stage.text), settings_(settings), scope_(stage), findings_(findings) {}

    void check(const Unit& unit) {
        if (unit.expression.empty() || unit.frame->function == nullptr || unit.begin < reported_to_) return;
        scope_.enter(unit);
        const Variant variant = pick(unit.when);
        TreeReader reader(text_, variant, static_cast<std::uint32_t>(unit.expression[0].token - text_.tokens.data()),
                          nodes_);
        const Node* root = reader.expression(unit.kind == Unit::Kind::variable ? binding::assignment : 1);
        if (root == nullptr) return;
        if (unit.keyword != nullptr && unit.keyword->is("if") && reader.accept(")")) {
            check_uniform_branch(*root);
            if (check_if(unit, *root, reader)) return;
        }
        visit(*root);
        nodes_.clear();
    }

private:
    void visit(const Node& node) {
        const bool is_pure =
            scope_.is_pure(node) || (node.is("/=") && scope_.is_pure(node[0]) && scope_.is_pure(node[1]));
        if (node.kind == Node::Kind::choice) check_uniform_branch(node[0]);
        if (is_pure && scope_.source(node.first, node.last)) {
            Finding found = find_sampling(scope_, node);
            if (!found && node.kind == Node::Kind::choice) found = find_selection(scope_, node[0], node[1], node[2]);
            if (!found) found = find_step(scope_, node);
            if (!found) found = find_arithmetic(scope_, node);
            if (found) report(*found, node.first, node.last);
            if (found && !found->replacement.empty()) return;
        }
        for (const Node* part : node.parts) visit(*part);
    }

    /// What an `if`, with its `else` or `else if`, gives its target, as a tree. `reader` is past the condition.
    std::optional<Arm> as_choice(const Node& test, TreeReader& reader) {
        const std::optional<Arm> yes = read_arm(reader);
        if (!yes) return {};
        std::optional<Arm> no = Arm{yes->target, yes->target};
        if (reader.accept("else")) {
            const bool goes_on = reader.accept("if") && reader.accept("(");
            const Node* next = goes_on ? reader.expression() : nullptr;
            no = !goes_on                                ? read_arm(reader)
                 : next != nullptr && reader.accept(")") ? as_choice(*next, reader)
                                                         : std::nullopt;
        } else if (yes->target == nullptr) {
            return {};
        }
        if (!no || (yes->target == nullptr) != (no->target == nullptr) ||
            (yes->target != nullptr && !same(*yes->target, *no->target)))
            return {};
        return Arm{yes->target, &nodes_.emplace_back(Node{Node::Kind::choice, "?", {&test, yes->value, no->value}})};
    }

    bool check_if(const Unit& unit, const Node& test, TreeReader& reader) {
        const std::optional<Arm> arm = as_choice(test, reader);
        // In another variant an `else` might follow.
        if (!arm || !text_.token_at(reader.last() + 1).when.covers(unit.when) ||
            !scope_.source(unit.begin, reader.last()))
            return false;
        if (!scope_.is_pure(*arm->value) || (arm->target != nullptr && !scope_.is_pure(*arm->target))) return false;
        Finding found = find_selection(scope_, test, (*arm->value)[1], (*arm->value)[2]);
        if (!found) return false;
        found->replacement =
            concat(arm->target == nullptr ? "return " : scope_.spell(*arm->target) + " = ", found->replacement, ';');
        report(*found, unit.begin, reader.last());
        reported_to_ = reader.last();
        return true;
    }

    void check_uniform_branch(const Node& test) {
        if (test.is("&&") || test.is("||") || (test.kind == Node::Kind::prefix && test.text == "!")) {
            for (const Node* part : test.parts) check_uniform_branch(*part);
        }
        const Variable* flag = scope_.variable(test);
        if (flag == nullptr || flag->storage != Storage::uniform || flag->type->name != "bool" ||
            !scope_.source(test.first, test.last) || !flags_.insert(flag).second)
            return;
        const std::uint64_t taken = settings_.bits_in(Mode::define) | settings_.bits_in(Mode::constant) |
                                    settings_.bits_in(Mode::dynamic) | offered_;
        if (~taken == 0) return;
        const int bit = std::countr_one(taken);
        offered_ |= std::uint64_t{1} << bit;
        report({"uniform-branch", concat("this branch on a uniform could be an effect: drop the declaration, and add '",
                                         test.text, " = { bit = ", bit, ", mode = \"constant\" }' to [effects]")},
               test.first, test.last);
    }

    void report(const Advice& advice, std::uint32_t first, std::uint32_t last) {
        const Origins::Inclusion& file = text_.origins.file_of(text_.tokens[first].origin);
        const Place end = text_.origins.place(text_.tokens[last]);
        Diagnostic finding = text_.error(
            first, concat(advice.message, advice.replacement.empty() ? "" : "; write: " + advice.replacement, " [",
                          advice.check, ']'));
        for (unsigned line = finding.place.line; line <= end.line; ++line) {
            if (silences(file.file->line_text(line), advice.check)) return;
        }
        if (file.location.portable.empty() || is_in_library(file.location)) return;
        finding.severity = Severity::warning;
        finding.notes.clear();
        finding.place.width = static_cast<unsigned>(scope_.source(first, last)->size());
        if (!advice.replacement.empty()) finding.fix = {end.line, end.column + end.width, advice.replacement};
        findings_.push_back(std::move(finding));
    }

    const StageText& text_;
    const Settings& settings_;
    Scope scope_;
    Diagnostics& findings_;
    std::deque<Node> nodes_;
    std::set<const Variable*> flags_;
    std::uint64_t offered_ = 0;
    std::uint32_t reported_to_ = 0;
};

}  // namespace
}  // namespace lint

Diagnostics lint_program(const BuiltProgram& program) {
    Diagnostics findings;
    for (const Module& stage : program.stages) {
        lint::Linter linter(stage, program.space->settings(), findings);
        for (const Unit& unit : stage.syntax->units) linter.check(unit);
    }
    return findings;
}

}  // namespace shv::tool
