#include "front/preprocess/expander.hpp"

#include <algorithm>

namespace shv::tool {
namespace {

Token only_in(Token token, Cond when) {
    token.when = when;
    return token;
}

/// Puts a name back twice, so that the variants inside and outside `by` read what follows it separately.
void fork(const Token& name, Cond by, Expander::Input& input) {
    input.tokens.push_front(only_in(name, name.when - by));
    input.tokens.push_front(only_in(name, name.when & by));
}

/// Takes the first `length` tokens out of the variants `when`.
void consume(Expander::Input& input, std::size_t length, Cond when) {
    const auto end = input.tokens.begin() + static_cast<std::ptrdiff_t>(length);
    std::for_each(input.tokens.begin(), end, [&](Token& token) { token.when -= when; });
    input.tokens.erase(std::remove_if(input.tokens.begin(), end, [](const Token& t) { return !t.when.possible(); }),
                       end);
}

/// The position of the next token that some variant of `when` sees, from `at` on.
std::optional<std::size_t> next_token(Expander::Input& input, std::size_t at, Cond when, Expander::Lookahead purpose) {
    for (;; ++at) {
        while (at == input.tokens.size()) {
            if (!input.refill || !input.refill(purpose)) return {};
        }
        if (input.tokens[at].kind() != TokenKind::line_start && input.tokens[at].when.meets(when)) return at;
    }
}

/// One past the parenthesis that closes the one at `open`.
std::size_t group_end(const std::vector<Lexeme>& body, std::size_t open) {
    int depth = 0;
    for (std::size_t at = open; at < body.size(); ++at) {
        depth += static_cast<int>(body[at].name->is("(")) - static_cast<int>(body[at].name->is(")"));
        if (depth == 0) return at + 1;
    }
    return body.size();
}

/// Whether the parameter at this place of the body stands for its argument as written, unexpanded.
bool is_spelled(const Macro& macro, std::size_t at) {
    const auto is = [&](std::size_t i, std::string_view text) {
        return i < macro.body.size() && macro.body[i].name->is(text);
    };
    return macro.uses_spelling && (is(at + 1, "##") || is(at - 1, "##") || is(at - 1, "#"));
}

/// The condition of an argument's token that only some of the call's variants have, where its spelling matters.
std::optional<Cond> uneven_spelling(const Macro& macro, const std::vector<std::vector<Token>>& arguments, Cond when) {
    for (std::size_t at = 0; macro.uses_spelling && at < macro.body.size(); ++at) {
        const bool is_optional = macro.variadic && macro.body[at].name->is("__VA_OPT__");
        const int parameter =
            is_optional ? static_cast<int>(arguments.size()) - 1 : macro.parameter(macro.body[at].name);
        if (parameter < 0 || !(is_optional || is_spelled(macro, at))) continue;
        for (const Token& token : arguments[static_cast<std::size_t>(parameter)]) {
            if (!token.when.covers(when)) return token.when;
        }
    }
    return {};
}

}  // namespace

Expander::Expander(MacroTable& macros, Names& names, StageText& text, std::function<std::int64_t(Origin)> line_at)
    : macros_(macros),
      names_(names),
      text_(text),
      line_at_(std::move(line_at)),
      zero_(names.intern("0", TokenKind::number)),
      one_(names.intern("1", TokenKind::number)) {}

void Expander::spend(std::size_t tokens) {
    spent_ += tokens;
    if (spent_ > limits::stage_tokens) {
        throw LimitExceeded("includes and macros expand to too many tokens", limits::stage_tokens);
    }
}

void Expander::expand(Input& input, Tokens& output) {
    const Nesting nesting(depth_, "macro calls");
    while (!input.tokens.empty()) {
        const Token token = input.tokens.front();
        input.tokens.pop_front();
        if (input.is_condition && token.is("defined")) {
            expand_defined(token, input, output);
            continue;
        }
        const MacroTable::Definitions* definitions = macros_.find(token.name);
        if (definitions == nullptr || is_hidden(token.hidden, token.name)) {
            output.push_back(token);
            continue;
        }
        const MacroTable::Definitions live = definitions->within(token.when);
        if (live.size() > 1) {
            spend(live.size());
            for (const auto& definition : live) input.tokens.push_front(only_in(token, definition.when));
        } else if (live.empty() || live.front().value == nullptr) {
            output.push_back(token);
        } else {
            expand_name(token, *live.front().value, input, output);
        }
    }
}

void Expander::expand_defined(const Token& keyword, Input& input, Tokens& output) {
    const Token* operand = nullptr;
    std::size_t length = 0;
    for (std::size_t step = 0, steps = 1; step < steps; ++step) {
        const auto at = next_token(input, length, keyword.when, Lookahead::for_parenthesis);
        const Token* token = at ? &input.tokens[*at] : nullptr;
        if (token != nullptr && !token->when.covers(keyword.when)) return fork(keyword, token->when, input);
        if (token != nullptr && step == 0 && token->is("(")) {
            steps = 3;
        } else if (token != nullptr && step < 2 && token->name->is_identifier()) {
            operand = token;
        } else if (token == nullptr || step < 2 || !token->is(")")) {
            return fault(keyword, keyword.when, "expected a macro name after 'defined', as in defined(NAME)");
        }
        length = *at + 1;
    }
    for (const auto& [when, yes] : truth(keyword.when, is_defined(only_in(*operand, keyword.when))))
        output.push_back({yes ? one_ : zero_, when, keyword.origin});
    consume(input, length, keyword.when);
}

Cond Expander::is_defined(const Token& name) {
    const MacroTable::Definitions* definitions = macros_.find(name.name);
    if (definitions == nullptr) {
        text_.unknown_tests.push_back(name);
        return Cond::never();
    }
    for (const auto& [when, macro] : *definitions) {
        if (macro != nullptr && macro->branch_effect != nullptr) refuse_test(name, when & name.when, *macro);
    }
    return definitions->where(std::identity());
}

void Expander::refuse_test(const Token& name, Cond when, const Macro& macro) {
    const Effect* effect = macro.branch_effect;
    fault(name, when,
          effect == nullptr
              ? concat("'", name.name->text, "' is known only at run time, so #if cannot test it")
              : concat("effect ", effect->name, " has mode \"", pack::name_of(effect->mode),
                       "\", so #if and #ifdef cannot test it; write 'if (", name.name->text, ")' instead"));
}

void Expander::expand_name(const Token& name, const Macro& macro, Input& input, Tokens& output) {
    if (input.is_condition && (macro.branch_effect != nullptr || macro.runtime)) {
        refuse_test(name, name.when, macro);
        return output.push_back({one_, name.when, name.origin});
    }
    if (macro.runtime && std::ranges::count(text_.runtime_defines, macro.name, &RuntimeDefine::name) == 0)
        text_.runtime_defines.push_back(*macro.runtime);
    if (name.is("__LINE__") || name.is("__FILE__")) {
        const std::int64_t value = name.is("__LINE__") ? line_at_(text_.origins.use_site(name.origin)) : 0;
        output.push_back(name);
        output.back().name = names_.intern(std::to_string(value), TokenKind::number);
        return;
    }
    Call call{{}, 0, name.hidden};
    if (macro.takes_arguments) {
        std::optional<Call> collected = collect_call(name, macro, input, output);
        if (!collected) return;
        call = std::move(*collected);
        const bool fits = check_call(name, macro, call);
        if (const auto uneven = fits ? uneven_spelling(macro, call.arguments, name.when) : std::nullopt) {
            return fork(name, *uneven, input);
        }
        consume(input, call.length, name.when);
        if (!fits) return;
    }
    const Tokens replacement = substitute(name, macro, call, input.is_condition);
    spend(replacement.size() + 1);
    input.tokens.insert(input.tokens.begin(), replacement.begin(), replacement.end());
}

std::optional<Expander::Call> Expander::collect_call(const Token& name, const Macro& macro, Input& input,
                                                     Tokens& output) {
    auto at = next_token(input, 0, name.when, Lookahead::for_parenthesis);
    if (at && !input.tokens[*at].when.covers(name.when)) {
        fork(name, input.tokens[*at].when, input);
        return {};
    }
    if (!at || !input.tokens[*at].is("(")) {
        output.push_back(name);
        return {};
    }
    Call call{{{}}};
    std::vector<Cond> open{name.when};
    while ((at = next_token(input, *at + 1, name.when, Lookahead::for_arguments))) {
        spend(1);
        const Token token = only_in(input.tokens[*at], input.tokens[*at].when & name.when);
        const bool separates =
            open.size() == 1 && token.is(",") && !(macro.variadic && call.arguments.size() == macro.parameters.size());
        // All variants of the call must agree on its brackets and on the commas between arguments.
        const bool escapes = (token.is("(") || token.is(")") || token.is(",")) && !open.back().covers(token.when);
        if (escapes || ((separates || token.is(")")) && !token.when.covers(open.back()))) {
            fork(name, escapes ? open.back() : token.when, input);
            return {};
        }
        if (token.is("(")) open.push_back(token.when);
        if (token.is(")")) open.pop_back();
        if (open.empty()) {
            call.length = *at + 1;
            call.hidden = common(name.hidden, token.hidden);
            return call;
        }
        if (separates) {
            call.arguments.emplace_back();
        } else {
            call.arguments.back().push_back(token);
        }
    }
    fault(name, name.when, concat("the call of macro '", name.name->text, "' has no closing ')'"));
    return {};
}

bool Expander::check_call(const Token& name, const Macro& macro, Call& call) {
    if (macro.parameters.empty() && call.arguments.size() == 1) {
        Cond filled;
        for (const Token& token : call.arguments[0]) filled |= token.when;
        if (filled.possible()) fault(name, filled, concat("macro '", name.name->text, "' takes no arguments"));
        return true;
    }
    if (macro.variadic && call.arguments.size() + 1 == macro.parameters.size()) call.arguments.emplace_back();
    if (call.arguments.size() == macro.parameters.size()) return true;
    fault(name, name.when,
          concat("macro '", name.name->text, "' takes ", counted(macro.parameters.size(), "argument"), ", not ",
                 call.arguments.size()));
    return false;
}

Expander::Tokens Expander::substitute(const Token& name, const Macro& macro, const Call& call, bool is_condition) {
    const std::uint32_t context =
        text_.origins.enter_macro(macro.name, macro.origin ? &*macro.origin : nullptr, name.origin);
    const std::uint32_t hidden = hide(call.hidden, macro.name);
    std::vector<std::optional<Tokens>> expanded(call.arguments.size());
    const auto argument_at = [&](std::size_t at, std::size_t parameter) -> const Tokens& {
        const Tokens& written = call.arguments[parameter];
        if (is_spelled(macro, at)) return written;
        if (!expanded[parameter]) {
            Input argument{{written.begin(), written.end()}, {}, is_condition};
            expand(argument, expanded[parameter].emplace());
        }
        return *expanded[parameter];
    };

    Tokens result;
    std::size_t operand_start = 0;  // of what a following ## would extend
    std::size_t optional_end = 0;   // one past the parenthesis that closes a __VA_OPT__
    bool pasting = false;
    for (std::size_t at = 0; at < macro.body.size(); ++at) {
        const Lexeme& lexeme = macro.body[at];
        if (at + 1 == optional_end) continue;
        if (lexeme.name->is("##")) {
            pasting = true;
            continue;
        }
        const std::size_t start = result.size();
        const Token own{lexeme.name, name.when, {context, lexeme.offset}, hidden, lexeme.spaced};
        const int next_parameter = at + 1 < macro.body.size() ? macro.parameter(macro.body[at + 1].name) : -1;
        if (macro.variadic && lexeme.name->is("__VA_OPT__")) {
            optional_end = group_end(macro.body, ++at);
            if (!call.arguments.back().empty()) continue;
            at = optional_end - 1;
        } else if (lexeme.name->is("#") && next_parameter >= 0) {
            result.push_back(own);
            result.back().name = stringify(argument_at(++at, static_cast<std::size_t>(next_parameter)));
        } else if (const int parameter = macro.parameter(lexeme.name); parameter >= 0) {
            const Tokens& argument = argument_at(at, static_cast<std::size_t>(parameter));
            spend(argument.size());
            for (const Token& token : argument) {
                result.push_back(token);
                result.back().hidden = unite(token.hidden, hidden);
            }
            if (!argument.empty()) result[start].spaced = lexeme.spaced;
        } else {
            result.push_back(own);
        }
        if (!pasting) operand_start = start;
        if (pasting && operand_start < start && start < result.size()) paste(result, start);
        pasting = false;
    }
    if (!result.empty()) result[0].spaced = name.spaced;
    return result;
}

void Expander::paste(Tokens& tokens, std::size_t right) {
    Token& left = tokens[right - 1];
    for (const Token* operand : {&left, &tokens[right]}) {
        if (const RuntimeDefine* define = text_.runtime_define_of(*operand))
            fault(*operand, left.when,
                  concat("'", define->name->text, "' is known only at run time, so ## cannot paste it"));
    }
    const std::string joined = concat(left.name->text, tokens[right].name->text);
    spend(joined.size());
    const std::vector<Lexeme> lexemes = lex_inline(joined, names_);
    if (lexemes.size() != 1 || !lexemes[0].name->is(joined)) {
        return fault(left, left.when, concat("pasting gives '", joined, "', which is not one token"));
    }
    left.name = lexemes[0].name;
    left.hidden = common(left.hidden, tokens[right].hidden);
    tokens.erase(tokens.begin() + static_cast<std::ptrdiff_t>(right));
}

const Name* Expander::stringify(const Tokens& argument) {
    std::string text = "\"";
    for (const Token& token : argument) {
        if (token.spaced && text.size() > 1) text += ' ';
        for (const char c : token.name->text) {
            if (token.kind() == TokenKind::string && (c == '"' || c == '\\')) text += '\\';
            text += c;
        }
    }
    spend(text.size());
    return names_.intern(text + '"', TokenKind::string);
}

void Expander::fault(const Token& at, Cond when, std::string message) {
    constexpr std::size_t cost_of_a_report = 100;
    spend(cost_of_a_report);
    text_.faults.push_back({when, text_.origins.error(at, std::move(message))});
}

bool Expander::is_hidden(std::uint32_t set, const Name* macro) const {
    while (set != 0 && hidden_sets_[set].macro != macro) set = hidden_sets_[set].rest;
    return set != 0;
}

std::uint32_t Expander::hide(std::uint32_t set, const Name* macro) {
    std::size_t depth = 0;
    for (std::uint32_t at = set; at != 0; at = hidden_sets_[at].rest, ++depth) {
        if (hidden_sets_[at].macro == macro) return set;
    }
    if (depth == limits::nesting) throw LimitExceeded("macros nest too deeply", limits::nesting);
    if (hidden_sets_.back().macro != macro || hidden_sets_.back().rest != set) {
        spend(1);
        hidden_sets_.push_back({macro, set});
    }
    return static_cast<std::uint32_t>(hidden_sets_.size() - 1);
}

std::uint32_t Expander::unite(std::uint32_t a, std::uint32_t b) {
    for (; a != 0 && a != b; a = hidden_sets_[a].rest) b = hide(b, hidden_sets_[a].macro);
    return b;
}

std::uint32_t Expander::common(std::uint32_t a, std::uint32_t b) {
    if (a == b) return a;
    std::uint32_t result = 0;
    for (; a != 0; a = hidden_sets_[a].rest) {
        if (is_hidden(b, hidden_sets_[a].macro)) result = hide(result, hidden_sets_[a].macro);
    }
    return result;
}

}  // namespace shv::tool
