#include "check/validate/excerpt_compiler.hpp"

#include <algorithm>

#include "glsl/builtin_functions.hpp"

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

/// For an extension that drivers have and glslang lacks, empties the line that requires it. Returns whether it did.
bool overlook_extension(std::vector<ShaderSource>& sources, const CompileError& error) {
    std::string& text = sources[error.shader.value_or(0)].text;
    const std::vector<std::string_view> lines = split(text, '\n');
    if (error.line == 0 || error.line > lines.size() || !lines[error.line - 1].starts_with("#extension")) return false;
    text.erase(static_cast<std::size_t>(lines[error.line - 1].data() - text.data()), lines[error.line - 1].size());
    return true;
}

}  // namespace

ExcerptCompiler::ExcerptCompiler(std::span<const Module> stages, CompileCache& cache) : stages_(stages), cache_(cache) {
    // glslang 12 crashes on such a block instead of reporting it, so its name is changed from the start.
    for (const Module& stage : stages) {
        for (const Variable* variable : stage.model.interface) {
            if (variable->is_block() && may_be_builtin_function(variable->link_name()))
                clashing_names_.emplace(variable->link_name());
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

ShaderSource ExcerptCompiler::source_of(const Part& part, const Variant& variant) const {
    const StageText& text = stages_[part.stage].text;
    ShaderSource source{text.stage, text.version.at(variant), {}};
    source.text.reserve(part.excerpt.size() * 6);
    for (const std::uint32_t token : part.excerpt) {
        const std::string_view spelling = token == semicolon ? ";" : text.tokens[token].name->text;
        append(source.text, spelling, part.has_empty_main && spelling == "main" ? renamed_suffix : "", '\n');
    }
    if (part.has_empty_main) source.text += empty_main;
    return source;
}

ExcerptCompiler::Outcome ExcerptCompiler::compile(std::vector<ShaderSource> sources,
                                                  std::span<const std::size_t> stages, const Variant& variant,
                                                  Depth depth) {
    std::set<std::string> renamed;
    const auto rename = [&](const std::string& name) {
        const auto is_free = [&](std::size_t stage) { return is_free_name(name, stage, variant); };
        if (std::ranges::none_of(stages, is_free) || !renamed.insert(name).second) return false;
        for (ShaderSource& source : sources) append(source.preamble, "#define ", name, ' ', name, renamed_suffix, '\n');
        return true;
    };
    std::unique_lock lock(mutex_);
    std::ranges::for_each(clashing_names_, rename);
    lock.unlock();
    Outcome outcome;
    for (;;) {
        outcome.compiled = cache_.get(sources, depth, outcome.compiles);
        std::optional<CompileError>& error = outcome.compiled.error;
        if (!error) return outcome;
        if (is_known_extension(error->subject) && overlook_extension(sources, *error)) continue;
        if (!rename(error->subject)) {
            replace_all(error->subject, renamed_suffix, "");
            replace_all(error->message, renamed_suffix, "");
            return outcome;
        }
        const std::lock_guard guard(mutex_);
        clashing_names_.insert(error->subject);
    }
}

Verdict ExcerptCompiler::run(std::span<const Part> parts, const Variant& variant, Depth depth,
                             std::vector<Spirv>* modules) {
    std::vector<ShaderSource> sources;
    std::vector<std::size_t> stages;
    for (const Part& part : parts) {
        stages.push_back(part.stage);
        sources.push_back(source_of(part, variant));
        sources.back().check_all_calls = depth == Depth::link && stages_[part.stage].may_lack_bodies;
    }
    auto [compiled, compiles] = compile(std::move(sources), stages, variant, depth);
    if (modules != nullptr) *modules = std::move(compiled.modules);
    if (!compiled.error) return {{}, compiles};

    CompileError& error = *compiled.error;
    const Part& part = parts[error.shader.value_or(parts.size() - 1)];
    Failure failure{part.stage, {}, std::move(error.subject), std::move(error.message)};
    if (error.line > part.excerpt.size()) {
        failure.token = static_cast<std::uint32_t>(stages_[part.stage].text.tokens.size());
    } else if (error.line != 0) {
        failure.token = part.excerpt[error.line - 1];
    }
    return {std::move(failure), compiles};
}

Verdict ExcerptCompiler::run(std::size_t stage, std::string text, const Variant& variant, Depth depth) {
    const ShaderSource source{stages_[stage].text.stage, stages_[stage].text.version.at(variant), std::move(text)};
    const auto [compiled, compiles] = compile({source}, {&stage, 1}, variant, depth);
    if (!compiled.error) return {{}, compiles};
    return {Failure{stage, {}, compiled.error->subject, with_its_line(*compiled.error, source.text)}, compiles};
}

}  // namespace shv::tool
