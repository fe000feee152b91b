#include "validate/excerpt_compiler.hpp"

#include <algorithm>

#include "syntax/builtin_functions.hpp"

namespace shv::tool {
namespace {

constexpr std::string_view renamed_suffix = "_shvOwn";

bool declares(const Module& stage, std::string_view name) {
    const auto is_named = [&](const auto& thing) { return thing.name != nullptr && thing.name->is(name); };
    return std::ranges::any_of(stage.model.functions, is_named) ||
           std::ranges::any_of(stage.model.variables, is_named) ||
           std::ranges::any_of(stage.model.aggregates, [&](const Aggregate& aggregate) {
               return aggregate.specifier->type != nullptr && aggregate.specifier->type->is(name);
           });
}

bool is_enabled(const StageText& text, std::string_view extension, const Variant& variant) {
    bool enabled = false;
    for (const ExtensionUse& use : text.extensions) {
        const bool applies = use.extension->is(extension) || use.extension->is("all");
        if (applies && text.tokens[use.token].when.holds(variant)) enabled = !use.behaviour->is("disable");
    }
    return enabled;
}

}  // namespace

ExcerptCompiler::ExcerptCompiler(std::span<const Module> stages) : stages_(stages) {
    // glslang 12 crashes on such a block instead of reporting it, so its name is changed from the start.
    for (const Module& stage : stages) {
        for (const Variable* variable : stage.model.interface) {
            if (variable->is_block() && may_be_builtin_function(variable->link_name()))
                clashing_names_.emplace_back(variable->link_name());
        }
    }
}

std::string_view ExcerptCompiler::original_name(std::string_view compiled) {
    if (compiled.ends_with(renamed_suffix)) compiled.remove_suffix(renamed_suffix.size());
    return compiled;
}

bool ExcerptCompiler::is_free_name(std::string_view name, std::size_t stage, const Variant& variant) const {
    const StageText& text = stages_[stage].text;
    if (!may_be_builtin_function(name) || builtin_type(name) || !declares(stages_[stage], name)) return false;
    return !is_core_function(name, text.version.at(variant)) &&
           std::ranges::none_of(text.extensions, [&](const ExtensionUse& use) {
               return may_provide(use.extension->text, name) && is_enabled(text, use.extension->text, variant);
           });
}

ShaderSource ExcerptCompiler::source_of(const Part& part, const Variant& variant,
                                        std::span<const std::string> renamed) const {
    const StageText& text = stages_[part.stage].text;
    ShaderSource source{text.stage, text.version.at(variant), {}};
    source.text.reserve(part.excerpt.size() * 6);
    for (const std::uint32_t token : part.excerpt) {
        const std::string_view spelling = token == semicolon ? ";" : text.tokens[token].name->text;
        source.text += spelling;
        if (std::ranges::find(renamed, spelling) != renamed.end()) source.text += renamed_suffix;
        source.text += '\n';
    }
    source.text += part.ending;
    return source;
}

Verdict ExcerptCompiler::run(std::span<const Part> parts, const Variant& variant, bool link,
                             std::vector<Spirv>* modules) {
    Verdict verdict;
    std::vector<std::string> renamed;
    std::unique_lock lock(mutex_);
    const std::vector<std::string> clashing = clashing_names_;
    lock.unlock();
    for (const std::string& name : clashing) {
        if (std::ranges::any_of(parts, [&](const Part& part) { return is_free_name(name, part.stage, variant); }))
            renamed.push_back(name);
    }
    for (;;) {
        std::vector<ShaderSource> sources;
        for (const Part& part : parts) {
            sources.push_back(source_of(part, variant, renamed));
            sources.back().check_all_calls = link && modules == nullptr && stages_[part.stage].may_lack_bodies;
        }
        verdict.compiles += parts.size();
        std::optional<CompileError> error = link ? compile_and_link(sources, modules) : tool::compile(sources[0]);
        if (!error) return verdict;

        const Part& part = parts[error->shader.value_or(parts.size() - 1)];
        if (std::ranges::find(renamed, error->subject) == renamed.end() &&
            is_free_name(error->subject, part.stage, variant)) {
            renamed.push_back(error->subject);
            lock.lock();
            if (std::ranges::find(clashing_names_, error->subject) == clashing_names_.end())
                clashing_names_.push_back(error->subject);
            lock.unlock();
            continue;
        }
        replace_all(error->subject, renamed_suffix, "");
        replace_all(error->message, renamed_suffix, "");
        verdict.failure = {part.stage, {}, std::move(error->subject), std::move(error->message)};
        if (error->line > part.excerpt.size()) {
            verdict.failure->token = static_cast<std::uint32_t>(stages_[part.stage].text.tokens.size());
        } else if (error->line != 0) {
            verdict.failure->token = part.excerpt[error->line - 1];
        }
        return verdict;
    }
}

}  // namespace shv::tool
