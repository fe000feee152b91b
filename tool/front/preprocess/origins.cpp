#include "front/preprocess/origins.hpp"

#include "base/support/text.hpp"

namespace shv::tool {

std::uint32_t Origins::enter_root(Inclusion file) {
    const std::uint32_t context = enter_include(std::move(file), {});
    contexts_.back().is_root = true;
    return context;
}

std::uint32_t Origins::enter_include(Inclusion file, Origin directive) {
    contexts_.push_back(
        {inclusions_.emplace_back(std::make_shared<Inclusion>(std::move(file))).get(), nullptr, directive});
    return static_cast<std::uint32_t>(contexts_.size() - 1);
}

std::uint32_t Origins::enter_macro(const Name* macro, const Origin* definition, Origin use) {
    contexts_.push_back({definition != nullptr ? &file_of(*definition) : nullptr, macro, use});
    return static_cast<std::uint32_t>(contexts_.size() - 1);
}

Origin Origins::use_site(Origin origin) const {
    while (contexts_[origin.context].macro != nullptr) origin = contexts_[origin.context].from;
    return origin;
}

Place Origins::place(Origin origin, std::size_t width) const {
    const Inclusion& inclusion = file_of(origin);
    return inclusion.file->place(inclusion.location.path.lexically_normal().string(), origin.offset, width);
}

Diagnostic Origins::error(const Token& token, std::string message) const {
    constexpr std::size_t most_notes = 10;
    std::vector<Note> notes;
    Origin origin = token.origin;
    std::size_t width = token.name->text.size();
    for (; contexts_[origin.context].macro != nullptr; origin = contexts_[origin.context].from) {
        const Context& context = contexts_[origin.context];
        if (notes.size() < most_notes) {
            const std::string note = concat("expanded from macro '", context.macro->text, "'");
            notes.insert(notes.begin(), context.file != nullptr ? Note{place(origin, width), note}
                                                                : Note{{}, note + ", which the project defines"});
        }
        width = context.macro->text.size();
    }
    Diagnostic diagnostic = error_at(place(origin, width), std::move(message));
    while (!contexts_[origin.context].is_root && notes.size() < most_notes) {
        origin = contexts_[origin.context].from;
        notes.push_back({place(origin, 1), "included from here"});
        notes.back().place.source_line.clear();
    }
    diagnostic.notes = std::move(notes);
    return diagnostic;
}

}  // namespace shv::tool
