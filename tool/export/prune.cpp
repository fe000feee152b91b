#include "export/prune.hpp"

#include <algorithm>
#include <unordered_set>
#include <utility>

#include "support/text.hpp"

namespace shv::tool {
namespace {

/// A directive, a declaration or a function.
struct Piece {
    std::string_view text;
    std::string_view function;
    bool is_kept = false;
};

std::string_view word_before(std::string_view text, std::size_t end) {
    text = trim(text.substr(0, end));
    const auto start = std::find_if_not(text.rbegin(), text.rend(), is_word_part);
    return text.substr(static_cast<std::size_t>(text.rend() - start));
}

Piece first_piece(std::string_view text) {
    if (trim(text).starts_with('#')) return {text.substr(0, text.find('\n', text.find('#'))), {}};
    std::string_view function;
    int depth = 0;
    for (std::size_t at = 0; at < text.size(); ++at) {
        if (text[at] == '{' && depth++ == 0 && trim(text.substr(0, at)).ends_with(')'))
            function = word_before(text, text.find('('));
        if (text[at] == '}') --depth;
        if (depth == 0 && text[at] == (function.empty() ? ';' : '}')) return {text.substr(0, at + 1), function};
    }
    return {text, {}};
}

}  // namespace

std::string prune_functions(std::string_view text) {
    // Braces need not balance across a driver's #if.
    if (contains(text, "#if")) return std::string(text);
    std::vector<Piece> pieces;
    for (; !text.empty(); text.remove_prefix(pieces.back().text.size())) pieces.push_back(first_piece(text));

    // By name, so a call keeps all overloads, and a prototype keeps its function.
    std::unordered_set<std::string_view> called{"main"};
    const auto keep = [&](Piece& piece) {
        piece.is_kept = true;
        for (std::size_t at = piece.text.find('('); at != std::string_view::npos; at = piece.text.find('(', at + 1))
            called.insert(word_before(piece.text, at));
    };
    for (Piece& piece : pieces) {
        if (piece.function.empty()) keep(piece);
    }
    for (bool has_grown = true; std::exchange(has_grown, false);) {
        for (std::size_t i = pieces.size(); i-- > 0;) {
            if (pieces[i].is_kept || !called.contains(pieces[i].function)) continue;
            keep(pieces[i]);
            has_grown = true;
        }
    }
    std::string result;
    for (const Piece& piece : pieces) {
        if (piece.is_kept) result += piece.text;
        if (!piece.is_kept) result.append(static_cast<std::size_t>(std::ranges::count(piece.text, '\n')), '\n');
    }
    return result;
}

}  // namespace shv::tool
