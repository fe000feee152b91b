#include "rewrite/pass.hpp"

namespace shv::tool {

Rewriting::Rewriting(std::span<const Module> stages, std::size_t position, EffectSpace& effect_space, Names& names)
    : program(stages),
      index(position),
      module(stages[position]),
      text(module.text),
      space(effect_space),
      edits(text),
      names_(names) {}

std::string_view Rewriting::unused_name(std::string_view wanted) {
    if (const auto known = unused_names_.find(wanted); known != unused_names_.end()) return known->second;
    const auto is_taken = [&](const Name* name) {
        return std::ranges::any_of(program, [&](const Module& stage) {
            return std::ranges::find(stage.text.tokens, name, &Token::name) != stage.text.tokens.end();
        });
    };
    const Name* name = names_.intern(wanted);
    for (int number = 2; is_taken(name); ++number) name = names_.intern(concat(wanted, number));
    return unused_names_[std::string(wanted)] = name->text;
}

std::string_view Rewriting::new_name(std::string_view name, std::string_view wanted) {
    return renames_.try_emplace(unused_name(wanted), text.written_name(name)).first->first;
}

std::string_view Rewriting::current_name(const Variable& variable) const {
    const auto found = renamed_variables.find(variable.token);
    return found == renamed_variables.end() ? variable.name->text : found->second;
}

void Rewriting::need_extension(std::string_view extension, Cond when) {
    if (!extension.empty()) needed_extensions[extension] |= when;
}

StageText Rewriting::result(Sources& sources) const {
    StageText rewritten = edits.apply(sources);
    rewritten.faults.insert(rewritten.faults.end(), faults.begin(), faults.end());
    rewritten.lifted_numbers.insert(lifted_numbers.begin(), lifted_numbers.end());
    rewritten.renames.insert(renames_.begin(), renames_.end());
    return rewritten;
}

}  // namespace shv::tool
