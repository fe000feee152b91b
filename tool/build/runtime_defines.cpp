#include "build/runtime_defines.hpp"

#include <map>

#include "build/reports.hpp"

namespace shv::tool {
namespace {

/// Walks a stage in text order, and follows run-time defines through the constants that are made from them.
class DefineUses {
public:
    DefineUses(const Module& stage, std::vector<Fault>& faults) : text_(stage.text), faults_(faults) {}

    void visit(const Unit& unit) {
        for (auto& [name, declarations] : in_scope_) {
            for (Declaration& declaration : declarations) {
                if (declaration.scope > unit.frame->scope) declaration.when -= unit.when;
            }
        }
        if (unit.specifier != nullptr) {
            for (const Expression size : unit.specifier->sizes) needs_maximum(size, unit.when);
            for (const LayoutEntry& entry : unit.specifier->layout) check_layout(entry, unit.when);
        }
        for (const Expression size : unit.declarator.sizes) needs_maximum(size, unit.when);
        check_indices(unit);
        if (unit.kind == Unit::Kind::variable && unit.declarator.name != nullptr) declare(unit);
    }

private:
    using Defines = std::vector<Case<const RuntimeDefine*>>;

    struct Declaration {
        Cond when;
        std::uint32_t scope;
        Defines defines;  ///< that its value is made from
        bool is_sized_by_use;
    };

    /// Only the names that matter are kept, and later declarations that hide those.
    void declare(const Unit& unit) {
        const Declarator& declarator = unit.declarator;
        const auto is_open = [](const std::vector<Expression>& sizes) { return !sizes.empty() && sizes[0].empty(); };
        Declaration declaration{
            unit.when,
            unit.frame->scope,
            {},
            !declarator.has_initializer && (is_open(declarator.sizes) || is_open(unit.specifier->sizes))};
        if (unit.specifier->has("const")) {
            std::map<const RuntimeDefine*, Cond> sources;
            for_each_define(unit.expression, unit.when,
                            [&](const Token&, const RuntimeDefine& define, Cond when) { sources[&define] |= when; });
            for (const auto& [define, when] : sources) declaration.defines.push_back({when, define});
        }
        if (!declaration.defines.empty() || declaration.is_sized_by_use || in_scope_.contains(declarator.name))
            in_scope_[declarator.name].push_back(std::move(declaration));
    }

    template <class Visit>
    void resolve(const Token& name, Cond when, const Visit& visit) const {
        const auto found = in_scope_.find(name.name);
        if (found == in_scope_.end()) return;
        when &= name.when;
        for (std::size_t left = found->second.size(); left > 0; --left) {
            const Declaration* declaration = &found->second[left - 1];
            if (when.meets(declaration->when)) visit(*declaration, when & declaration->when);
            when -= declaration->when;
        }
    }

    template <class Visit>
    void for_each_define(Expression expression, Cond when, const Visit& visit) const {
        for (const Item& item : expression) {
            const Token& token = *item.token;
            if (const RuntimeDefine* define = text_.runtime_define_of(token)) visit(token, *define, when & token.when);
            resolve(token, when, [&](const Declaration& declaration, Cond here) {
                for (const auto& [there, define] : declaration.defines) visit(token, *define, here & there);
            });
        }
    }

    void fault(const Token& token, const RuntimeDefine& define, Cond when, std::string_view complaint) {
        faults_.push_back({when, text_.origins.error(token, concat("run-time define ", define.name->text, complaint))});
    }

    void needs_maximum(Expression size, Cond when) {
        for_each_define(size, when, [&](const Token& token, const RuntimeDefine& define, Cond here) {
            if (!define.value.most) fault(token, define, here, " decides a size here, so it needs a 'max'");
        });
    }

    void check_layout(const LayoutEntry& entry, Cond when) {
        if (!is_among(lowered(entry.key->text), "location binding component index"))
            return needs_maximum(entry.value, when);
        for_each_define(entry.value, when, [&](const Token& token, const RuntimeDefine& define, Cond here) {
            fault(token, define, here, concat(" cannot give a ", entry.key->text, ", which the pack fixes"));
        });
    }

    /// An array without a size gets it from the largest index that is written.
    void check_indices(const Unit& unit) {
        for (std::size_t at = 1; at < unit.expression.size(); ++at) {
            const Item& bracket = unit.expression[at];
            if (!bracket.token->is("[")) continue;
            resolve(*unit.expression[at - 1].token, unit.when, [&](const Declaration& array, Cond here) {
                if (array.is_sized_by_use) needs_maximum(bracket.inside(), here);
            });
        }
    }

    const StageText& text_;
    std::vector<Fault>& faults_;
    std::map<const Name*, std::vector<Declaration>> in_scope_;
};

std::map<std::string_view, std::int64_t> longest_arrays(const BuiltProgram& program) {
    std::map<std::string_view, std::int64_t> sizes;
    for (const LocatedEntry& uniform : program.interface.uniforms)
        sizes[uniform.name] = std::max(sizes[uniform.name], uniform.array_size);
    return sizes;
}

}  // namespace

Diagnostics check_runtime_defines(const BuiltProgram& program) {
    std::vector<Fault> faults;
    for (const Module& stage : program.stages) {
        if (stage.text.runtime_defines.empty()) continue;
        DefineUses uses(stage, faults);
        for (const Unit& unit : stage.syntax->units) uses.visit(unit);
    }
    for (Fault& fault : faults) fault.when &= program.space->legal();
    return report_faults(faults, true, program.name, *program.space);
}

Diagnostics check_largest_layout(const BuiltProgram& usual, const BuiltProgram& largest) {
    auto room = longest_arrays(largest);
    for (const auto& [name, size] : longest_arrays(usual)) {
        if (size <= room[name]) continue;
        Diagnostic error = largest.stages.back().text.error(
            0, concat("uniform '", name, "' shrinks as a run-time define grows, so no one layout fits all its values"));
        error.reach = whole_program(largest.name, *largest.space);
        return {std::move(error)};
    }
    return {};
}

}  // namespace shv::tool
