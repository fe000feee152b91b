#include "glsl/lexer.hpp"

#include <algorithm>
#include <array>
#include <string>

#include "base/support/text.hpp"

namespace shv::tool {
namespace {

constexpr bool is_line_end(char c) { return c == '\n' || c == '\r'; }
constexpr bool is_blank(char c) { return c == ' ' || c == '\t' || c == '\v' || c == '\f'; }

std::size_t line_end_length(std::string_view text) {
    if (text.starts_with("\r\n")) return 2;
    return !text.empty() && is_line_end(text[0]) ? 1 : 0;
}

/// The length of the operator or separator that starts with these characters; 0 if there is none.
constexpr std::size_t punctuator_length(char first, char second, char third) {
    switch (first) {
        case '<':
        case '>':
            if (second == first) return third == '=' ? 3 : 2;
            return second == '=' ? 2 : 1;
        case '+':
        case '-':
        case '&':
        case '|':
        case '^': return second == first || second == '=' ? 2 : 1;
        case '*':
        case '/':
        case '%':
        case '=':
        case '!': return second == '=' ? 2 : 1;
        case '#': return second == '#' ? 2 : 1;
        case '.': return second == '.' && third == '.' ? 3 : 1;
        default: return std::string_view("()[]{},;:?~").find(first) != std::string_view::npos ? 1 : 0;
    }
}

class Lexer {
public:
    Lexer(std::string_view saved, Names& names) : names_(names), text_(saved) {
        join_continued_lines();
        result_.lexemes.reserve(text_.size() / 5);
    }

    Lexed run() && {
        while (at_ < text_.size()) {
            const char c = text_[at_];
            if (is_blank(c) || is_line_end(c)) {
                line_has_tokens_ = line_has_tokens_ && !is_line_end(c);
                spaced_ = true;
                ++at_;
            } else if ((c != '/' || !skip_comment()) && (c != '\\' || !skip_padded_continuation())) {
                token();
            }
        }
        return std::move(result_);
    }

private:
    struct Gap {
        std::size_t at;
        std::size_t length;
    };

    void join_continued_lines() {
        std::size_t copied = 0;
        for (auto at = text_.find('\\'); at != std::string_view::npos; at = text_.find('\\', at + 1)) {
            const std::size_t length = line_end_length(text_.substr(at + 1));
            if (length == 0) continue;
            joined_ += text_.substr(copied, at - copied);
            copied = at + 1 + length;
            gaps_.push_back({joined_.size(), 1 + length});
        }
        if (gaps_.empty()) return;
        joined_ += text_.substr(copied);
        text_ = joined_;
    }

    [[nodiscard]] char ahead(std::size_t at) const { return at < text_.size() ? text_[at] : '\0'; }

    [[nodiscard]] std::size_t end_of_line(std::size_t from) const {
        while (from < text_.size() && !is_line_end(text_[from])) ++from;
        return from;
    }

    std::uint32_t saved_offset() {
        for (; gaps_passed_ < gaps_.size() && gaps_[gaps_passed_].at <= at_; ++gaps_passed_) {
            removed_ += gaps_[gaps_passed_].length;
        }
        return static_cast<std::uint32_t>(at_ + removed_);
    }

    bool skip_comment() {
        if (ahead(at_ + 1) == '/') {
            at_ = end_of_line(at_);
        } else if (ahead(at_ + 1) == '*') {
            const std::size_t end = text_.find("*/", at_ + 2);
            if (end == std::string_view::npos) result_.unclosed_comment = saved_offset();
            at_ = end == std::string_view::npos ? text_.size() : end + 2;
        } else {
            return false;
        }
        spaced_ = true;
        return true;
    }

    /// Outside comments, a backslash with only unseen blanks after it can mean nothing but a continuation.
    bool skip_padded_continuation() {
        std::size_t end = at_ + 1;
        while (is_blank(ahead(end))) ++end;
        if (end < text_.size() && !is_line_end(text_[end])) return false;
        at_ = end + line_end_length(text_.substr(end));
        spaced_ = true;
        return true;
    }

    [[nodiscard]] std::size_t number_end() const {
        const bool hexadecimal = ahead(at_ + 1) == 'x' || ahead(at_ + 1) == 'X';
        std::size_t end = at_ + 1;
        for (;; ++end) {
            const char c = ahead(end);
            const bool exponent_sign = (c == '+' || c == '-') && !hexadecimal && (text_[end - 1] | 0x20) == 'e';
            if (!is_word_part(c) && c != '.' && !exponent_sign) return end;
        }
    }

    [[nodiscard]] bool expects_path() const {
        const auto& seen = result_.lexemes;
        return line_has_tokens_ && seen.size() >= 3 && seen.back().name->is("include") &&
               (seen[seen.size() - 2].name->is("#") || seen[seen.size() - 2].name->is("pragma"));
    }

    /// One past the closing quote of a string or <path> on this line; 0 if none starts here.
    [[nodiscard]] std::size_t string_end() const {
        if (text_[at_] != '"' && (text_[at_] != '<' || !expects_path())) return 0;
        const char close = text_[at_] == '"' ? '"' : '>';
        std::size_t end = at_ + 1;
        while (end < text_.size() && text_[end] != close && !is_line_end(text_[end])) ++end;
        return ahead(end) == close ? end + 1 : 0;
    }

    void token() {
        const char c = text_[at_];
        std::size_t end = at_ + 1;
        if (is_word_start(c)) {
            while (is_word_part(ahead(end))) ++end;
            return emit(end, TokenKind::identifier);
        }
        if (is_digit(c) || (c == '.' && is_digit(ahead(end)))) return emit(number_end(), TokenKind::number);
        if (const std::size_t close = string_end(); close != 0) return emit(close, TokenKind::string);
        if (const std::size_t length = punctuator_length(c, ahead(end), ahead(end + 1)); length != 0) {
            return emit(at_ + length, TokenKind::punctuator);
        }
        while ((ahead(end) & 0xC0) == 0x80) ++end;  // the rest of a UTF-8 character
        emit(end, TokenKind::stray);
    }

    void emit(std::size_t end, TokenKind kind) {
        const std::uint32_t offset = saved_offset();
        if (!line_has_tokens_) result_.lexemes.push_back({line_start_, offset, false});
        const std::string_view spelling = text_.substr(at_, end - at_);
        const Name* name = nullptr;
        if (spelling.size() == 1) {
            const Name*& known = one_character_[static_cast<unsigned char>(spelling[0])];
            if (known == nullptr) known = names_.intern(spelling, kind);
            name = known;
        } else {
            name = names_.intern(spelling, kind);
        }
        result_.lexemes.push_back({name, offset, spaced_});
        line_has_tokens_ = true;
        spaced_ = false;
        at_ = end;
    }

    Names::Batch names_;
    const Name* line_start_ = names_.intern("\n", TokenKind::line_start);
    std::array<const Name*, 256> one_character_{};
    std::string_view text_;
    std::string joined_;
    std::vector<Gap> gaps_;
    std::size_t gaps_passed_ = 0;
    std::size_t removed_ = 0;
    std::size_t at_ = 0;
    bool line_has_tokens_ = false;
    bool spaced_ = false;
    Lexed result_;
};

}  // namespace

Lexed lex(std::string_view text, Names& names) { return Lexer(text, names).run(); }

std::vector<Lexeme> lex_inline(std::string_view text, Names& names) {
    std::vector<Lexeme> lexemes = lex(text, names).lexemes;
    std::erase_if(lexemes, [](const Lexeme& lexeme) { return lexeme.name->kind == TokenKind::line_start; });
    return lexemes;
}

bool would_join(std::string_view left, std::string_view right) {
    const char last = left.back();
    const char next = right.front();
    if (is_digit(left[0]) || (left.size() > 1 && left[0] == '.' && is_digit(left[1]))) {
        return is_word_part(next) || next == '.' || ((last | 0x20) == 'e' && (next == '+' || next == '-'));
    }
    if (is_word_part(last)) return is_word_part(next);
    if (last == '.') return is_digit(next) || next == '.';
    return (last == '/' && (next == '/' || next == '*')) || punctuator_length(last, next, '\0') > 1;
}

}  // namespace shv::tool
