// Renames the shader's own things where the target, or code that we write, needs their names.
#include "glsl/builtin_functions.hpp"
#include "rewrite/pass.hpp"

namespace shv::tool {
namespace {

std::string_view own_name(Rewriting& stage, std::string_view name) {
    return stage.new_name(name, concat("shv_own_", name));
}

bool is_global(const Variable& variable) {
    return variable.unit->frame->scope == 0 && variable.storage != Storage::member;
}

/// Whether the token is part of the test of a dynamic effect, which the preprocessor wrote.
bool is_effect_test(const Rewriting& stage, std::uint32_t token) {
    const Name* macro = stage.text.origins.project_macro_of(stage.text.tokens[token].origin);
    return macro != nullptr && std::ranges::any_of(stage.space.settings().effects, [&](const Effect& effect) {
               return effect.mode == Mode::dynamic && effect.defines(macro->text);
           });
}

bool has_legacy_lookups(const Module& module) {
    return std::ranges::any_of(module.calls, [&](const Call& call) {
        return is_legacy_lookup(module.text.tokens[call.token].name->text) &&
               !calls_own_function(module, call).covers(call.when);
    });
}

class NameFreer {
public:
    explicit NameFreer(Rewriting& stage)
        : stage_(stage),
          target_(stage.target),
          writes_lookups_(stage.has_target ||
                          (target_.is_core_profile() && std::ranges::any_of(stage.program, has_legacy_lookups))) {
        const std::string_view mask = stage.space.settings().dynamic_mask;
        mask_variable_ = mask.substr(0, mask.find_first_of(".["));
    }

    void run() {
        if (!writes_lookups_ && mask_variable_.empty()) return;
        for (const Variable& variable : stage_.module.model.variables) declaration(variable);
        for (const Aggregate& aggregate : stage_.module.model.aggregates) declaration(aggregate);
        for (const Reference& reference : stage_.module.references) mention(reference);
        if (stage_.has_target) functions();
    }

private:
    [[nodiscard]] bool is_reserved(std::string_view name) const { return stage_.has_target && target_.reserves(name); }

    /// It depends only on the name and the target, so that stages agree.
    [[nodiscard]] bool is_taken(std::string_view name, bool as_global) const {
        const bool clashes =
            as_global && stage_.has_target && !target_.has(Feature::builtin_overloading) && target_.has_function(name);
        return clashes || is_reserved(name) || (writes_lookups_ && is_written_lookup(name, target_));
    }

    [[nodiscard]] bool must_move(const Variable& variable) const {
        if (variable.name == nullptr || variable.unit->kind == Unit::Kind::function_open) return false;
        const std::string_view name = variable.name->text;
        if (variable.storage == Storage::member) return is_reserved(name);
        return is_taken(name, is_global(variable)) || (name == mask_variable_ && !is_global(variable));
    }

    void rename(std::uint32_t token, Cond when) {
        stage_.edits.replace(token, when, std::string(own_name(stage_, stage_.text.tokens[token].name->text)));
    }

    void declaration(const Variable& variable) {
        if (!must_move(variable)) return;
        rename(variable.token, variable.when);
        stage_.renamed_variables[variable.token] = own_name(stage_, variable.name->text);
    }

    void declaration(const Aggregate& aggregate) {
        const Specifier& specifier = *aggregate.specifier;
        if (aggregate.is_block() || specifier.type == nullptr || !is_taken(specifier.type->text, true)) return;
        for (std::uint32_t at = specifier.type_token; at < specifier.end; ++at) {
            if (stage_.text.tokens[at].name == specifier.type) rename(at, aggregate.when);
        }
    }

    void mention(const Reference& reference) {
        const std::string_view name = stage_.text.tokens[reference.token].name->text;
        const bool moves = reference.variable != nullptr ? stage_.renamed_variables.contains(reference.variable->token)
                           : reference.kind == Reference::Kind::structure
                               ? is_taken(name, true)
                               : reference.kind == Reference::Kind::member && is_reserved(name);
        if (moves && !is_effect_test(stage_, reference.token)) rename(reference.token, reference.when);
    }

    /// Where the shader's own function cannot keep its name.
    [[nodiscard]] Cond function_clash(std::string_view name) const {
        if (target_.reserves(name) || is_legacy_lookup(name)) return Cond::always();
        const bool is_builtin = target_.api == Api::opengl ? target_.has_function(name) : may_be_builtin_function(name);
        if (!is_builtin) return Cond::never();
        return stage_.written_for([&](Version written) {
            return !is_core_function(name, written) ||
                   (Dialect{written}.has(Feature::builtin_overloading) && !target_.has(Feature::builtin_overloading));
        });
    }

    void functions() {
        ByName<Cond> moved;
        for (const Function& function : stage_.module.model.functions) {
            const Cond when = function.declared & function_clash(function.name->text);
            if (when.possible()) rename(function.token, when);
            moved[function.name] |= when;
        }
        for (const Call& call : stage_.module.calls) {
            const Cond* when = moved.find(stage_.text.tokens[call.token].name);
            if (when != nullptr && when->meets(call.when))
                rename(call.token, *when & calls_own_function(stage_.module, call));
        }
    }

    Rewriting& stage_;
    const Dialect& target_;
    bool writes_lookups_;
    /// A local of this name would hide it from the tests of dynamic effects.
    std::string_view mask_variable_;
};

}  // namespace

void free_names(Rewriting& stage) { NameFreer(stage).run(); }

}  // namespace shv::tool
