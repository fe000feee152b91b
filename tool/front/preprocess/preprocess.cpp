#include "front/preprocess/preprocess.hpp"

#include <algorithm>
#include <unordered_map>

#include "base/condition/arithmetic.hpp"
#include "base/condition/queries.hpp"
#include "front/preprocess/branch_effects.hpp"
#include "front/preprocess/expander.hpp"

namespace shv::tool {
namespace {

using Line = std::span<const Lexeme>;

std::string spell(Line line) {
    std::string text;
    for (const Lexeme& lexeme : line) append(text, lexeme.spaced && !text.empty() ? " " : "", lexeme.name->text);
    return text;
}

std::size_t line_length(Line lines) {
    std::size_t length = 2;
    while (length < lines.size() && lines[length].name->kind != TokenKind::line_start) ++length;
    return length;
}

class Preprocessor {
public:
    Preprocessor(const StageFile& file, const PreprocessInputs& inputs)
        : inputs_(inputs),
          names_(inputs.files.sources.names()),
          heading_(inputs.space.settings().heading(file.stage, inputs.kind.target)),
          macros_(inputs.space, names_, heading_.defines, inputs.kind),
          expander_(macros_, names_, text_, [this](Origin at) { return line_number(at); }) {
        text_.stage = file.stage;
        text_.at_maximum = inputs.kind.at_maximum;
        const std::uint32_t context = text_.origins.enter_root(file.root);
        text_.end = {names_.intern(" ", TokenKind::stray), Cond::always(), {context, 0}};
        for (const Line part : file.parts) {
            if (!part.empty()) text_.end.origin.offset = part.back().offset;
        }
        current_ = text_.end;
        check_comments(*file.root.file, context);
        pending_.refill = [this](Expander::Lookahead purpose) { return refill(purpose); };
    }

    StageText run(const StageFile& file) && {
        try {
            if (const Target* target = inputs_.kind.target) set_version(target->version, target->name);
            read_stage(file.parts, file.part_conditions);
            finish();
        } catch (const LimitExceeded& limit) {
            throw Fatal(text_.origins.error(current_, limit.what()));
        }
        return std::move(text_);
    }

private:
    struct OpenFile {
        Line rest;
        std::uint32_t context = 0;
        std::size_t outer_branches = 0;
        std::size_t depth = 0;
    };

    struct Branch {
        Token opener;
        Cond outer;
        Cond untaken;
        bool had_else = false;
    };

    struct Renumbering {
        Origin from;
        std::int64_t shift;
    };

    [[nodiscard]] Token token(const Lexeme& lexeme) const {
        return {lexeme.name, when_, {file_.context, lexeme.offset}, 0, lexeme.spaced};
    }

    void fault(const Token& at, Cond when, std::string message) {
        constexpr std::size_t cost_of_a_report = 100;
        if (!when.possible()) return;
        expander_.spend(cost_of_a_report);
        text_.faults.push_back({when, text_.origins.error(at, std::move(message))});
    }

    void fault(std::string message) { fault(current_, when_, std::move(message)); }

    Line take_line() {
        Line& rest = file_.rest;
        const std::size_t length = line_length(rest);
        const Line line = rest.first(length);
        rest = rest.subspan(length);
        current_ = token(line[1]);
        expander_.spend(when_.possible() ? length : 1);
        return line;
    }

    /// A #version at the top of the shader goes ahead of the preludes, which may depend on it.
    void read_stage(std::vector<Line> parts, const std::vector<Cond>& conditions) {
        const std::uint32_t context = text_.end.origin.context;
        const auto first = std::ranges::find_if_not(parts, &Line::empty);
        if (conditions.empty() && first != parts.end() && first->size() > 2 && (*first)[1].name->is("#") &&
            (*first)[2].name->is("version")) {
            const Line line = first->first(line_length(*first));
            *first = first->subspan(line.size());
            read(line, context);
        }
        for (const Prelude& prelude : heading_.preludes) read_file(open_prelude(prelude, inputs_.files), {});
        has_code_ = Cond::never();  // the shader may still state its version
        for (std::size_t i = 0; i < parts.size(); ++i) {
            if (!conditions.empty()) when_ = conditions[i];
            read(parts[i], context);
        }
    }

    void read_file(Origins::Inclusion inclusion, std::optional<Origin> directive) {
        const SourceFile& file = *inclusion.file;
        const std::uint32_t context = directive ? text_.origins.enter_include(std::move(inclusion), *directive)
                                                : text_.origins.enter_root(std::move(inclusion));
        constexpr std::size_t cost_of_a_file = 50;
        expander_.spend(cost_of_a_file);
        check_comments(file, context);
        read(file.lexed().lexemes, context);
    }

    void read(Line lexemes, std::uint32_t context) {
        const OpenFile outer = std::exchange(file_, {lexemes, context, branches_.size(), file_.depth + 1});
        while (!file_.rest.empty()) {
            if (const Line line = take_line(); line[1].name->is("#")) {
                directive(line.subspan(1), false);
            } else if (when_.possible()) {
                code(line);
            }
        }
        for (; branches_.size() > file_.outer_branches; branches_.pop_back()) {
            when_ = branches_.back().outer;
            fault(branches_.back().opener, when_, "this conditional has no #endif");
        }
        file_ = outer;
    }

    void check_comments(const SourceFile& file, std::uint32_t context) {
        if (const auto offset = file.lexed().unclosed_comment) {
            fault({text_.end.name, when_, {context, *offset}}, when_, "this comment has no closing */");
        }
    }

    // Code

    void code(Line line) {
        if (!has_code_.possible() && versions_.empty() && inputs_.on_version) inputs_.on_version({});
        has_code_ |= when_;
        // Most lines have no macro, and skip the expander.
        for (; !line.empty() && macros_.find(line[0].name) == nullptr; line = line.subspan(1)) emit(token(line[0]));
        if (line.empty()) return;
        for (const Lexeme& lexeme : line) pending_.tokens.push_back(token(lexeme));
        expanded_.clear();
        expander_.expand(pending_, expanded_);
        for (const Token& result : expanded_) emit(result);
    }

    void emit(const Token& token) {
        if (token.kind() == TokenKind::stray || token.name->text.starts_with('#')) {
            const auto first = static_cast<unsigned char>(token.name->text[0]);
            fault(token, token.when,
                  first > '~' || first < ' ' ? "only printable ASCII characters are allowed outside comments"
                                             : concat("unexpected '", token.name->text, "'"));
        } else {
            text_.add(token);
        }
    }

    bool refill(Expander::Lookahead purpose) {
        while (!file_.rest.empty()) {
            if (file_.rest[1].name->is("#") && purpose == Expander::Lookahead::for_parenthesis) return false;
            const Line line = take_line();
            if (line[1].name->is("#")) {
                directive(line.subspan(1), true);
            } else if (when_.possible()) {
                for (const Lexeme& lexeme : line) pending_.tokens.push_back(token(lexeme));
                return true;
            }
        }
        return false;
    }

    std::vector<Token> expand(Line line, bool is_condition) {
        operands_.is_condition = is_condition;
        for (const Lexeme& lexeme : line) operands_.tokens.push_back(token(lexeme));
        std::vector<Token> result;
        expander_.expand(operands_, result);
        return result;
    }

    // Directives

    void directive(Line line, bool inside_call) {
        if (line.size() == 1) return;
        const std::string_view word = line[1].name->text;
        const Line rest = line.subspan(2);
        if (word == "if" || word == "ifdef" || word == "ifndef") return open_branch(word, rest);
        if (word == "elif" || word == "else" || word == "endif") return continue_branch(word, rest);
        if (!when_.possible()) return;
        if (word == "error") return fault(concat("#error ", spell(rest)));
        if (inside_call) return fault(concat("#", word, " cannot be inside the arguments of a macro"));
        if (word == "define") return define(rest);
        if (word == "undef") return undefine(rest);
        if (word == "include") return include(rest);
        if (word == "pragma") return pragma(rest);
        if (word == "version") return version(rest);
        if (word == "extension") return extension(rest);
        if (word == "line") return renumber(rest);
        if (word == "shader")
            return fault("#shader sections need source = \"...\" in the project file, and cannot be included");
        fault(concat("unknown directive #", word,
                     suggestion(word, {"ifdef", "ifndef", "elif", "else", "endif", "define", "undef", "include",
                                       "pragma", "version", "extension", "error"})));
    }

    void open_branch(std::string_view word, Line rest) {
        if (branches_.size() == limits::nesting) throw LimitExceeded("conditionals nest too deeply", limits::nesting);
        const Cond outer = when_;
        if (when_.possible()) when_ &= word == "if" ? test(rest) : word == "ifdef" ? defined(rest) : !defined(rest);
        branches_.push_back({current_, outer, outer - when_});
    }

    void continue_branch(std::string_view word, Line rest) {
        if (branches_.size() == file_.outer_branches) return fault(concat("#", word, " without #if"));
        Branch& branch = branches_.back();
        if (word != "elif" && !rest.empty())
            fault(token(rest[0]), branch.outer, concat("unexpected text after #", word));
        if (word == "endif") {
            when_ = branch.outer;
            branches_.pop_back();
            return;
        }
        if (branch.had_else) fault(current_, branch.outer, concat("#", word, " after #else"));
        branch.had_else = word == "else";
        when_ = branch.untaken;
        if (word == "elif" && when_.possible()) when_ &= test(rest);
        branch.untaken -= when_;
    }

    bool is_one_name(Line rest) {
        if (rest.size() == 1 && rest[0].name->is_identifier()) return true;
        fault("expected one macro name");
        return false;
    }

    Cond defined(Line rest) { return is_one_name(rest) ? expander_.is_defined(token(rest[0])) : Cond::never(); }

    Fact<Number> integer(const std::vector<Token>& tokens) {
        std::vector<Term> terms;
        terms.reserve(tokens.size());
        for (const Token& token : tokens) {
            if (token.name->is_identifier()) {
                if (macros_.find(token.name) == nullptr) text_.unknown_tests.push_back(token);
                terms.push_back({token.when, {}, 0});
            } else if (const Number number = integer_literal(token.name->text)) {
                terms.push_back({token.when, {}, number});
            } else {
                terms.push_back({token.when, token.name->text, {}});
            }
        }
        Evaluation result = evaluate(terms, when_, Arithmetic::preprocessor);
        fault(current_, result.malformed, "expected an expression of integers");
        fault(current_, result.value.where([](Number n) { return !n; }), "division by zero or a shift out of range");
        return std::move(result.value);
    }

    Cond test(Line rest) {
        return integer(expand(rest, true)).where([](Number n) { return n.value_or(0) != 0; });
    }

    bool may_change(const Lexeme& name) {
        if (!MacroTable::is_reserved(name.name->text) && !name.name->is("defined")) return true;
        fault(token(name), when_,
              concat("'", name.name->text, "' is reserved, so a shader cannot define or undefine it"));
        return false;
    }

    void define(Line rest) {
        Macro macro;
        if (auto error = parse_macro(rest, names_, macro)) return fault(std::move(*error));
        if (!may_change(rest[0])) return;
        macro.origin = token(rest[0]).origin;
        if (const MacroTable::Definitions* definitions = macros_.find(macro.name)) {
            for (const auto& [when, old] : definitions->within(when_)) {
                if (old == nullptr || old->same_as(macro)) continue;
                fault(token(rest[0]), when, concat("macro '", macro.name->text, "' is already defined differently"));
                text_.faults.back().diagnostic.notes.push_back(
                    old->origin ? Note{text_.origins.place({old->name, when, *old->origin}), "the earlier definition"}
                                : Note{{}, "the earlier definition comes from the project"});
            }
        }
        macros_.define(std::move(macro), when_);
    }

    void undefine(Line rest) {
        if (is_one_name(rest) && may_change(rest[0])) macros_.undefine(rest[0].name, when_);
    }

    [[nodiscard]] Token passed_on(std::string_view word, Line rest) {
        return {names_.intern(concat("#", word, " ", spell(rest)), TokenKind::directive), when_, current_.origin};
    }

    void pragma(Line rest) {
        if (!rest.empty() && rest[0].name->is("include")) return include(rest.subspan(1));
        if (rest.size() == 1 && rest[0].name->is("once")) {
            read_once_[text_.origins.file_of(current_.origin).file] |= when_;
        } else if (!rest.empty()) {
            text_.tokens.push_back(passed_on("pragma", rest));
        }
    }

    void version(Line rest) {
        const std::optional<Version> stated = parse_version(spell(rest));
        if (!stated) return fault(not_a_version(spell(rest)));
        const Cond masks = on_some_driver(when_);
        if (masks != when_) return fault(current_, masks, "#version cannot depend on a macro that the driver defines");
        fault(current_, when_ & has_version_, "this stage already has a #version");
        fault(current_, (when_ & has_code_) - has_version_, "#version must come before all code");
        has_version_ |= when_;
        text_.written_version.set(when_, *stated);
        macros_.set_written_version(*stated, when_);
        if (inputs_.kind.target == nullptr) set_version(*stated, spell(rest));
    }

    void set_version(Version version, std::string_view words) {
        if (inputs_.on_version) inputs_.on_version(version);
        macros_.set_version(version, when_);
        const Origin origin = inputs_.kind.target != nullptr ? Origin{text_.end.origin.context, 0} : current_.origin;
        versions_.push_back({names_.intern(concat("#version ", words), TokenKind::directive), when_, origin});
    }

    void extension(Line rest) {
        if (rest.size() != 3 || !rest[0].name->is_identifier() || !rest[1].name->is(":")) {
            return fault("expected '#extension NAME : BEHAVIOUR'");
        }
        extensions_.push_back(passed_on("extension", rest));
    }

    void renumber(Line rest) {
        std::vector<Token> tokens = expand(rest, false);
        const auto is_operand = [](const Token& t) { return t.kind() == TokenKind::number || t.is(")"); };
        const bool names_file =
            tokens.size() > 1 && is_operand(tokens[tokens.size() - 2]) &&
            (tokens.back().kind() == TokenKind::number || tokens.back().kind() == TokenKind::string);
        if (names_file) tokens.pop_back();
        const Fact<Number> number = integer(tokens);
        if (number.empty() || !number.front().value) return;
        // Before 330 and in no ES version, the number is that of the directive's own line.
        const bool numbers_itself =
            macros_.version().where([](Version v) { return !v.at_least(330, 100); }).meets(when_);
        const std::int64_t next_line = text_.origins.line_of(current_.origin) + (numbers_itself ? 0 : 1);
        renumberings_.push_back({current_.origin, static_cast<std::int32_t>(*number.front().value) - next_line});
    }

    /// `#line` changes `__LINE__` only: messages keep pointing at the real line.
    [[nodiscard]] std::int64_t line_number(Origin at) const {
        const auto last = std::find_if(renumberings_.rbegin(), renumberings_.rend(),
                                       [&](const Renumbering& r) { return r.from.context == at.context; });
        return text_.origins.line_of(at) + (last == renumberings_.rend() ? 0 : last->shift);
    }

    // Includes

    void include(Line rest) {
        Fact<const Name*> paths(when_, rest.size() == 1 ? rest[0].name : nullptr);
        if (rest.empty() || rest[0].name->kind != TokenKind::string) paths = spell_path(expand(rest, false));
        for (const auto& [when, path] : paths) {
            const std::string_view text = path != nullptr ? path->text : "";
            const bool quoted = text.size() > 2 && text.starts_with('"') && text.ends_with('"');
            if (quoted || (text.size() > 2 && text.starts_with('<') && text.ends_with('>'))) {
                enter(text.substr(1, text.size() - 2), quoted, when);
            } else {
                fault(current_, when, "expected one \"path\" or <path> to include");
            }
        }
    }

    Fact<const Name*> spell_path(const std::vector<Token>& tokens) {
        Fact<const Name*> paths(when_, nullptr);
        for (const Token& token : tokens) {
            paths.update(token.when, [&](const Name* before) {
                return before == nullptr ? token.name
                                         : names_.intern(concat(before->text, token.name->text), TokenKind::string);
            });
        }
        return paths;
    }

    void enter(std::string_view written, bool quoted, Cond when) {
        std::optional<Origins::Inclusion> found =
            find_include(written_path(written), quoted, text_.origins.file_of(current_.origin).location,
                         inputs_.space.settings().include_dirs, inputs_.files);
        if (!found) return fault(current_, when, not_found(written));
        const SourceFile& file = *found->file;
        when -= read_once_[&file] | endless_;
        if (!when.possible()) return;
        if (file_.depth > limits::include_depth) {
            endless_ |= when;
            return fault(current_, when,
                         LimitExceeded("includes nest too deeply", limits::include_depth,
                                       "a file that includes itself needs #pragma once or a guard")
                             .what());
        }
        const Token directive = current_;
        const Cond outer = std::exchange(when_, when);
        read_file(std::move(*found), directive.origin);
        when_ = outer;
        current_ = directive;
    }

    void finish() {
        versions_.insert(versions_.end(), extensions_.begin(), extensions_.end());
        text_.tokens.insert(text_.tokens.begin(), versions_.begin(), versions_.end());
        for (LineStart& line : text_.lines) line.token += static_cast<std::uint32_t>(versions_.size());
        text_.index_heading(names_);
        text_.version = macros_.version();
        text_.effects_read = macros_.effects_read();
        const Settings& settings = inputs_.space.settings();
        if ((text_.effects_read & ~settings.bits_in(Mode::define)) != 0)
            declare_effect_bits(text_, inputs_.files.sources);
        std::erase_if(text_.unknown_tests, [&](const Token& t) { return macros_.find(t.name) != nullptr; });
    }

    const PreprocessInputs& inputs_;
    Names& names_;
    StageText text_;
    Heading heading_;
    MacroTable macros_;
    Expander expander_;
    Expander::Input pending_;
    Expander::Input operands_;
    std::vector<Token> expanded_;

    OpenFile file_;
    std::vector<Branch> branches_;
    Cond when_ = Cond::always();
    Token current_;  // the first token of the line at work
    std::unordered_map<const SourceFile*, Cond> read_once_;
    Cond endless_;  // variants whose includes never end
    Cond has_code_;
    Cond has_version_;
    std::vector<Token> versions_;
    std::vector<Token> extensions_;
    std::vector<Renumbering> renumberings_;
};

}  // namespace

StageText preprocess(const StageFile& file, const PreprocessInputs& inputs) {
    return Preprocessor(file, inputs).run(file);
}

}  // namespace shv::tool
