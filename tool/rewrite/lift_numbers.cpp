// Takes out the locations and bindings that the target cannot write. The runtime sets those numbers instead.
#include "rewrite/declarators.hpp"
#include "rewrite/pass.hpp"

namespace shv::tool {
namespace {

bool is_varying(const Variable& variable, Stage stage) {
    return (variable.storage == Storage::in && stage != Stage::vertex) ||
           (variable.storage == Storage::out && stage != Stage::fragment);
}

bool must_lift(const Rewriting& stage, const Variable& variable, std::string_view key) {
    const Dialect& target = stage.target;
    if (key == "binding") {
        const bool is_settable = variable.is_block() || variable.type->builtin.scalar == Scalar::sampler;
        return variable.storage == Storage::uniform && is_settable && !target.has(Feature::bindings);
    }
    if (variable.storage == Storage::uniform) return !variable.is_block() && !target.has(Feature::uniform_locations);
    return !target.has(is_varying(variable, stage.text.stage) ? Feature::varying_locations : Feature::port_locations);
}

/// Where the number is not the same for every run of the game.
Cond set_at_run_time(const Module& module, const LayoutEntry& entry, Cond when) {
    Cond found;
    if (module.text.runtime_defines.empty()) return found;
    module.for_each_source_token(entry.value, when, [&](const Token& token, Cond here) {
        if (module.text.runtime_define_of(token) != nullptr) found |= here;
    });
    return found;
}

/// Where the entry has a number that the target cannot write. Returns where it goes.
Cond lift(Rewriting& stage, const Variable& variable, const LayoutEntry& entry) {
    const std::string key = lowered(entry.key->text);
    const Value number = key == "location" ? variable.layout->location : variable.layout->binding;
    if ((key != "location" && key != "binding") || !number.known() || number.number < 0) return Cond::never();
    const Cond when = variable.when - set_at_run_time(stage.module, entry, variable.when);
    if (must_lift(stage, variable, key)) {
        stage.lifted_numbers[{variable.storage == Storage::out, key == "binding", variable.link_name()}].set(
            when, number.number);
        return when;
    }
    const bool is_literal =
        std::ranges::all_of(entry.value, [](const Item& item) { return item.token->kind() == TokenKind::number; });
    if (!is_literal && !stage.target.has(Feature::layout_expressions)) {
        stage.edits.remove(entry.begin + 1, entry.end, when);
        stage.edits.replace(entry.begin, when, concat(key, " = ", number.number));
    }
    return Cond::never();
}

/// Without locations, stages are matched by name. Where two matched by location alone, both take its number as a name.
void match_by_name(Rewriting& stage, const Variable& varying) {
    const bool is_output = varying.storage == Storage::out;
    const std::size_t other = is_output ? stage.index + 1 : stage.index - 1;
    if (other >= stage.program.size() || !varying.layout->location.known() || varying.is_block()) return;
    Cond differs;
    for (const Variable* partner : stage.program[other].model.interface) {
        const bool is_partner = partner->storage == (is_output ? Storage::in : Storage::out) && !partner->is_block() &&
                                partner->layout->location == varying.layout->location;
        if (is_partner && partner->name != varying.name) differs |= partner->when & varying.when;
    }
    if (!differs.possible()) return;
    const std::string name(stage.new_name(
        varying.name->text, concat("shv_varying", std::min(stage.index, other), '_', varying.layout->location.number)));
    stage.edits.replace(varying.token, differs, name);
    for (const Reference& reference : stage.module.references) {
        if (reference.variable == &varying) stage.edits.replace(reference.token, reference.when & differs, name);
    }
}

}  // namespace

void match_varyings_by_name(Rewriting& stage) {
    if (stage.target.has(Feature::varying_locations)) return;
    for (const Variable* variable : stage.module.model.interface) {
        if (is_varying(*variable, stage.text.stage)) match_by_name(stage, *variable);
    }
}

void lift_numbers(Rewriting& stage) {
    for (const Variable* variable : stage.module.model.interface) {
        std::vector<Cond> lifted;
        for (const LayoutEntry& entry : variable->specifier().layout) lifted.push_back(lift(stage, *variable, entry));
        remove_layout_entries(stage.edits, variable->specifier(), lifted);
    }
}

}  // namespace shv::tool
