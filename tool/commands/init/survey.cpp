#include "commands/init/survey.hpp"

#include "base/condition/arithmetic.hpp"

namespace shv::tool {

const SurveyedFile& Survey::read(const fs::path& path) try {
    const SourceFile* source = sources_.open(path);
    if (source == nullptr) throw Fatal(whole_file(path.string()), "there is no such file");
    const auto [entry, is_new] = files_.try_emplace(source);
    SurveyedFile& file = entry->second;
    if (!is_new) return file;
    const Nesting nesting(depth_, "includes");
    file.path = path;
    const Line all = source->lexed().lexemes;
    for (std::size_t start = 0, end = 0; start < all.size(); start = end) {
        for (end = start + 1; end < all.size() && all[end].name->kind != TokenKind::line_start;) ++end;
        if (end - start > 3 && all[start + 1].name->is("#")) directive(file, all.subspan(start + 2, end - start - 2));
    }
    return file;
} catch (const LimitExceeded& limit) {
    throw Fatal(whole_file(path.string()), limit.what());
}

void Survey::directive(SurveyedFile& file, Line line) {
    const Name& word = *line[0].name;
    if (word.is("define"))
        defined_[line[1].name->text] = line.size() == 3 ? integer_literal(line[2].name->text) : Number();
    if (word.is("shader")) file.has_sections = true;
    if (word.is("if") || word.is("elif") || word.is("ifdef") || word.is("ifndef")) condition(file, line.subspan(1));
    if (word.is("include")) include(file, line.subspan(1));
    if (word.is("pragma") && line[1].name->is("include")) include(file, line.subspan(2));
}

void Survey::condition(SurveyedFile& file, Line line) {
    const auto text_at = [&](std::size_t at) { return at < line.size() ? line[at].name->text : ""; };
    for (std::size_t at = 0; at < line.size(); ++at) {
        const Name& name = *line[at].name;
        if (!name.is_identifier() || name.is("defined") || text_at(at + 1) == "(") continue;
        if (at >= 2 && (text_at(at - 1) == "==" || text_at(at - 1) == "!=") && line[at - 2].name->is_identifier()) {
            compared_.emplace(text_at(at - 2), name.text);
            continue;
        }
        file.tested.push_back(name.text);
        for (const bool is_left : {true, false}) {
            const std::string_view symbol = text_at(is_left ? at + 1 : at - 1);
            const std::string_view other = text_at(is_left ? at + 2 : at - 2);
            const Number number = other.empty() ? Number() : integer_literal(other);
            if (!number || *number > 1'000'000 ||
                std::ranges::count(std::array{"==", "!=", "<", ">", "<=", ">="}, symbol) == 0)
                continue;
            const bool turns_above = symbol == (is_left ? ">" : "<") || symbol == (is_left ? "<=" : ">=");
            values_[name.text].insert({0, std::max<std::int64_t>(*number + (turns_above ? 1 : 0), 1)});
        }
    }
}

void Survey::include(SurveyedFile& file, Line line) {
    std::string written;
    for (const Lexeme& lexeme : line) written += lexeme.name->text;
    if (written.size() < 3) return;
    const fs::path name = written_path(written.substr(1, written.size() - 2));
    if (const fs::path beside = file.path.parent_path() / name; sources_.open(beside) != nullptr)
        return file.includes.push_back(&read(beside));
    for (const fs::path& folder : folders_) {
        if (sources_.open(folder / name) == nullptr) continue;
        include_dirs_.insert(folder);
        return file.includes.push_back(&read(folder / name));
    }
}

std::vector<std::string_view> Survey::open_macros(const SurveyedFile& file) const {
    std::vector<std::string_view> macros;
    const auto numbered = enumerators();
    std::vector<const SurveyedFile*> reached{&file};
    for (std::size_t i = 0; i < reached.size(); ++i) {
        for (const std::string_view macro : reached[i]->tested) {
            const bool is_drivers = macro.starts_with("GL_") || macro.starts_with("__") || macro == "VULKAN";
            if (!is_drivers && !defined_.contains(macro) && !numbered.contains(macro) &&
                std::ranges::count(macros, macro) == 0)
                macros.push_back(macro);
        }
        for (const SurveyedFile* included : reached[i]->includes) {
            if (std::ranges::count(reached, included) == 0) reached.push_back(included);
        }
    }
    return macros;
}

std::set<std::int64_t> Survey::values_of(std::string_view macro) const {
    const auto found = values_.find(macro);
    std::set<std::int64_t> values = found == values_.end() ? std::set<std::int64_t>() : found->second;
    for (auto each = compared_.lower_bound({macro, {}}); each != compared_.end() && each->first == macro; ++each) {
        const Number value =
            defined_.contains(each->second) ? defined_.at(each->second) : enumerators().at(each->second);
        values.insert({0, value.value_or(1)});
    }
    return values.size() == 1 ? std::set<std::int64_t>{0, 1} : values;
}

std::map<std::string_view, std::int64_t> Survey::enumerators() const {
    std::map<std::string_view, std::int64_t> numbers;
    for (const auto& [macro, name] : compared_) {
        if (!defined_.contains(name)) numbers.emplace(name, numbers.size() + 1);
    }
    return numbers;
}

bool Survey::is_included(const SurveyedFile& file) const {
    return std::ranges::any_of(
        files_, [&](const auto& other) { return std::ranges::count(other.second.includes, &file) != 0; });
}

}  // namespace shv::tool
