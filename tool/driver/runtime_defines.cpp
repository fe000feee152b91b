#include "driver/runtime_defines.hpp"

#include <map>

#include "driver/reports.hpp"

namespace shv::tool {
namespace {

/// Finds where a stage's run-time defines, or the constants that are made from them, decide its layout.
class DefineUses {
public:
    DefineUses(const Module& stage, std::vector<Fault>& faults) : stage_(stage), text_(stage.text), faults_(faults) {}

    void visit(const Unit& unit) {
        if (unit.specifier != nullptr) {
            for (const Expression size : unit.specifier->sizes) needs_maximum(size, unit.when);
            for (const LayoutEntry& entry : unit.specifier->layout) check_layout(entry, unit.when);
        }
        for (const Expression size : unit.declarator.sizes) needs_maximum(size, unit.when);
        check_indices(unit);
    }

private:
    template <class Visit>
    void for_each_define(Expression expression, Cond when, const Visit& visit) const {
        for (const Item& item : expression) {
            stage_.for_each_source_token({&item, 1}, when, [&](const Token& source, Cond here) {
                if (const RuntimeDefine* define = text_.runtime_define_of(source)) visit(*item.token, *define, here);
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
            for (const Reference& array : stage_.references_at(stage_.index_of(unit.expression[at - 1]))) {
                if (array.variable != nullptr && array.variable->type->is_unsized() &&
                    array.variable->storage != Storage::buffer)
                    needs_maximum(bracket.inside(), array.when & unit.when);
            }
        }
    }

    const Module& stage_;
    const StageText& text_;
    std::vector<Fault>& faults_;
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
