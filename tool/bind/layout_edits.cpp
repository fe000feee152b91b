#include "bind/layout_edits.hpp"

#include "base/condition/queries.hpp"
#include "glsl/builtin_functions.hpp"
#include "rewrite/declarators.hpp"

namespace shv::tool {
namespace {

using pack::Form;
constexpr std::uint32_t portable = pack::bit_of(Form::portable);
constexpr std::uint32_t with_locations = pack::bit_of(Form::located) | pack::bit_of(Form::bound);
constexpr std::uint32_t with_bindings = pack::bit_of(Form::bound);

/// What a driver needs for a qualifier, as a set of these. None means that the version has it.
enum Need : std::uint32_t {
    uniform_location = 1U << 0,
    attribute_location = 1U << 1,
    pack_420 = 1U << 2,
    es_310 = 1U << 3,  // the text is relabelled as 310 es
    impossible = 1U << 4,
};

std::vector<std::string_view> extensions_for(std::uint32_t needs) {
    std::vector<std::string_view> names;
    if ((needs & uniform_location) != 0) names.emplace_back("GL_ARB_explicit_uniform_location");
    if ((needs & attribute_location) != 0) names.emplace_back("GL_ARB_explicit_attrib_location");
    if ((needs & pack_420) != 0) names.emplace_back("GL_ARB_shading_language_420pack");
    return names;
}

bool is_new_in_es_310(std::string_view name) {
    return name == "buffer" || name == "shared" || name == "precise" ||
           (is_core_function(name, {310, true}) && !is_core_function(name, {300, true}));
}

/// Where the shader gives one of its own things a name that `test` accepts.
template <class Test>
Cond declares(const Model& model, const Test& test) {
    Cond when;
    for (const Variable& variable : model.variables) {
        if (variable.name != nullptr && test(variable.name->text)) when |= variable.when;
    }
    for (const Function& function : model.functions) {
        if (test(function.name->text)) when |= function.declared;
    }
    for (const Aggregate& aggregate : model.aggregates) {
        if (aggregate.specifier->type != nullptr && test(aggregate.specifier->type->text)) when |= aggregate.when;
    }
    return on_some_driver(when);
}

struct Needs {
    Fact<std::uint32_t> location;
    Fact<std::uint32_t> binding;
};

Needs needs_of(const Module& stage) {
    const Model& model = stage.model;
    const bool doubles_layout = std::ranges::any_of(model.interface, [](const Variable* v) {
        return v->storage == Storage::uniform && !v->is_block() && !v->specifier().layout.empty() &&
               !v->layout->location.present();
    });
    const Fact<Version> version = stage.text.version.map([](Version v) { return v.stated ? v : Version(); });
    Needs needs;
    needs.location = version.map([&](Version v) -> std::uint32_t {
        if (Dialect{v}.has(Feature::uniform_locations)) return 0;
        if (v.es) return v.number == 300 ? es_310 : impossible;
        return uniform_location | (v.number < 330 ? attribute_location : 0U) |
               (v.number < 420 && doubles_layout ? pack_420 : 0U);
    });
    needs.binding = version.map([](Version v) -> std::uint32_t {
        if (Dialect{v}.has(Feature::bindings)) return 0;
        if (v.es) return v.number == 300 ? es_310 : impossible;
        return v.number >= 140 ? pack_420 : impossible;
    });
    const Cond relabelled = needs.location.where([](std::uint32_t n) { return n == es_310; });
    Cond clashes = declares(model, [](std::string_view name) { return name == "layout"; });
    if (relabelled.possible()) clashes |= relabelled & declares(model, is_new_in_es_310);
    needs.location.set(clashes, impossible);
    needs.binding.set(clashes, impossible);
    return needs;
}

class Planner {
public:
    Planner(const Module& stage, const Bindings& bindings, Needs needs)
        : stage_(stage), text_(stage.text), bindings_(bindings), needs_(std::move(needs)) {}

    Edits plan() && {
        for (const Variable* variable : stage_.model.interface) {
            if (variable->is_builtin()) continue;
            if (variable->storage == Storage::uniform || variable->storage == Storage::buffer) uniform(*variable);
            if (variable->storage == Storage::out && text_.stage == Stage::fragment) output(*variable);
        }
        guard(needs_.location.within(used_.first), "SHV_LOCATION", "location", with_locations);
        guard(needs_.binding.within(used_.second), "SHV_BINDING", "binding", with_bindings);
        for (std::uint32_t at = 0; at < text_.version_count; ++at) {
            const Cond when =
                text_.tokens[at].when & needs_.location.where([](std::uint32_t n) { return n == es_310; });
            edits_.replace(at, when, "#version 310 es", with_locations);
        }
        for (const RuntimeDefine& define : text_.runtime_defines) {
            if (text_.at_maximum)
                edits_.add_directives(
                    Cond::always(),
                    concat("#define ", pack::runtime_define_prefix, define.name->text, ' ', define.value.largest),
                    pack::every_form);
        }
        return std::move(edits_);
    }

private:
    bool number(const Variable& variable, const Fact<std::int64_t>& numbers, const Fact<std::uint32_t>& needs,
                bool is_location) {
        const std::string_view key = is_location ? "location" : "binding";
        bool any = false;
        for (const auto& [able, need] : needs.within(variable.when)) {
            for (const auto& [when, number] : numbers.within(need == impossible ? Cond::never() : able)) {
                any = true;
                if (need == 0 || need == es_310) {
                    qualifier_.qualify(variable, when, concat("layout(", key, " = ", number, ") "),
                                       need == 0 ? pack::every_form : with_locations);
                } else {
                    qualifier_.qualify(variable, when,
                                       concat(is_location ? "SHV_LOCATION(" : "SHV_BINDING(", number, ") "));
                    (is_location ? used_.first : used_.second) |= when;
                }
            }
        }
        return any;
    }

    void uniform(const Variable& variable) {
        if (variable.is_block()) fix_packing(variable);
        // Once one name of a declaration has a qualifier, the rest must not share it, even if they get none.
        bool& is_numbered = numbered_[&variable.specifier()];
        if (!variable.is_block() && !variable.layout->location.present()) {
            is_numbered |= number(variable, bindings_.of(Numbering::location, variable), needs_.location, true);
        }
        if (const auto numbering = binding_numbering(variable); numbering && !variable.layout->binding.present()) {
            is_numbered |= number(variable, bindings_.of(*numbering, variable), needs_.binding, false);
        }
        if (!is_numbered) return;
        for (const auto& [when, need] : needs_.location.within(variable.when)) {
            if (need != impossible)
                qualifier_.separate(variable, when, need == es_310 ? with_locations : pack::every_form);
        }
    }

    /// Offsets in the default `shared` packing are up to the driver. With std140 they are those of the manifest.
    void fix_packing(const Variable& block) {
        if (block.layout->packing >= Packing::std140) return;
        const Specifier& specifier = block.specifier();
        if (specifier.layout.empty()) return qualifier_.qualify(block, block.when, "layout(std140) ");
        edits_.insert_before(specifier.layout.back().end, block.when, ", std140");
    }

    /// Drivers may number several outputs as they like. Before 330 the runtime binds them instead.
    void output(const Variable& variable) {
        const auto& all = stage_.model.interface;
        Cond shared;
        for (const Variable* other : all) {
            if (other->storage == Storage::out && other->name != variable.name && !other->is_builtin())
                shared |= other->when;
        }
        shared |= bindings_.of(Numbering::output, variable).where([](std::int64_t location) { return location != 0; });
        const bool can_take_layout = variable.specifier().layout.empty();
        shared &= variable.when & text_.version.where([&](Version v) {
            return Dialect{v}.has(can_take_layout ? Feature::port_locations : Feature::repeated_layouts);
        });
        if (variable.layout->location.present()) return;
        for (const auto& [when, location] : bindings_.of(Numbering::output, variable).within(shared)) {
            qualifier_.qualify(variable, when, concat("layout(location = ", location, ") "));
        }
        qualifier_.separate(variable, shared, pack::every_form);
    }

    void guard(const Fact<std::uint32_t>& needs, std::string_view macro, std::string_view key, std::uint32_t forms) {
        for (const auto& [used, need] : needs) {
            std::vector<std::string> tests;
            std::string enabled;
            for (const std::string_view extension : extensions_for(need)) {
                tests.push_back(concat("defined(", extension, ")"));
                append(enabled, "#extension ", extension, " : require\n");
            }
            const auto add = [&, when = on_some_driver(used)](std::string text, std::uint32_t shown) {
                edits_.add_directives(when, std::move(text), shown);
            };
            add("#if " + join(tests, " && "), portable);
            add(concat(enabled, "#define ", macro, "(n) layout(", key, " = n)"), portable | forms);
            add("#else", portable);
            add(concat("#define ", macro, "(n)"), pack::every_form & ~forms);
            add("#endif", portable);
        }
    }

    const Module& stage_;
    const StageText& text_;
    const Bindings& bindings_;
    Needs needs_;
    Edits edits_{text_};
    Qualifier qualifier_{stage_, edits_};
    std::map<const Specifier*, bool> numbered_;
    std::pair<Cond, Cond> used_;  // where SHV_LOCATION and SHV_BINDING are
};

/// Uniforms that share a struct without a name get a location each, for which the struct needs a name. Stages must
/// agree on that name.
void check_unnamed_structs(std::span<const Module> stages) {
    std::map<std::string_view, std::vector<Case<std::string>>> given;
    for (const Module& stage : stages) {
        for (const Variable* uniform : stage.model.interface) {
            if (uniform->storage != Storage::uniform || uniform->is_block() || !uniform->type->name.empty()) continue;
            const std::string name = name_of_struct(stage, *uniform);
            for (const auto& [when, other] : given[uniform->link_name()]) {
                if (other == name || !when.meets(uniform->when)) continue;
                throw Fatal(stage.text.error(
                    uniform->token,
                    concat("the struct of '", uniform->link_name(),
                           "' needs a name, since stages declare it together with different uniforms")));
            }
            given[uniform->link_name()].push_back({uniform->when, name});
        }
    }
}

void add_requirements(const Fact<std::uint32_t>& needs, Form form, std::vector<FormRequirement>& requirements) {
    for (const auto& [when, need] : needs) {
        if ((need & impossible) == 0)
            requirements.push_back({when, form, (need & es_310) != 0 ? 310U : 0U, join(extensions_for(need), " ")});
    }
}

}  // namespace

LayoutEdits plan_layout_edits(std::span<const Module> stages, const Bindings& bindings) {
    check_unnamed_structs(stages);
    LayoutEdits result;
    Fact<std::uint32_t> located(Cond::always(), 0);
    Fact<std::uint32_t> bound(Cond::always(), 0);
    for (const Module& stage : stages) {
        Needs needs = needs_of(stage);
        located.fold(needs.location, std::bit_or());
        bound.fold(needs.binding, std::bit_or());
        result.by_stage.push_back(Planner(stage, bindings, std::move(needs)).plan());
    }
    bound.fold(located, std::bit_or());
    add_requirements(bound, Form::bound, result.requirements);
    add_requirements(located, Form::located, result.requirements);
    return result;
}

}  // namespace shv::tool
