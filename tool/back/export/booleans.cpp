#include "back/export/booleans.hpp"

#include "back/export/wiring.hpp"
#include "rewrite/declarators.hpp"

namespace shv::tool {
namespace {

Cond holds_boolean(const Variable& variable) {
    const Type& type = *variable.type;
    if (type.aggregate == nullptr) return type.builtin.scalar == Scalar::boolean ? variable.when : Cond::never();
    return variable.when &
           type.aggregate->traits.where([](std::uint32_t traits) { return (traits & has_boolean) != 0; });
}

/// What follows the variable's name in a leaf's path, with the members' names as they now are.
std::string path_inside(const Rewriting& stage, std::string_view path) {
    std::string inside;
    for (const std::string_view part : split(path, '.')) {
        std::string_view name = root_of(part);
        const std::string_view indices = part.substr(name.size());
        for (const auto& [now, written] : stage.text.renames) {
            if (written == name && stage.target.reserves(name)) name = now;
        }
        append(inside, part.data() == path.data() ? "" : concat('.', name), indices);
    }
    return inside;
}

/// Declares a constant with the uniform's initializer, and returns its name.
std::string keep_initializer(Rewriting& stage, const Variable& uniform, Cond when) {
    std::string name(stage.unused_name(concat("shv_initial_", uniform.name->text)));
    std::string opening = concat("const ", uniform.precision, ' ', uniform.type->name, ' ', name);
    for (std::size_t i = 0; i < uniform.type->sizes.size(); ++i) opening += "[]";
    stage.edits.append(when, opening + " =");
    for (std::uint32_t at = stage.module.index_of(uniform.unit->expression[0]); at < uniform.unit->end; ++at)
        stage.edits.append(when & stage.text.tokens[at].when, std::string(stage.text.tokens[at].name->text));
    stage.edits.append(when, ";");
    return name;
}

void add_leaf(Rewriting& stage, const Variable& uniform, std::string_view initial, const pack::Reader& reader,
              const pack::Uniform& leaf, Cond when) {
    const std::string_view path = reader[leaf.gl_name];
    const std::string_view type = reader[leaf.type];
    if (builtin_type(type).value_or(BuiltinType()).is_opaque()) {
        stage.faults.push_back(
            {when, error_at({}, concat("uniform '", root_of(path),
                                       "' holds both a bool and a sampler, which SPIR-V cannot express"))});
        return;
    }
    const std::string stored = type == "bool"             ? "int"
                               : type.starts_with("bvec") ? concat('i', type.substr(1))
                                                          : std::string(type);
    const std::string_view name = stage.new_name(path, "shv_leaf_" + hexadecimal(hash_text(path)));
    const std::string inside = path_inside(stage, path);
    const bool is_array = leaf.array_size > 1 || (uniform.type->aggregate == nullptr && uniform.type->is_array());
    std::vector<std::string> values;
    for (std::uint32_t i = 0; i < leaf.array_size; ++i) {
        const std::string element = is_array ? concat('[', i, ']') : "";
        stage.run_before_main(when, concat(uniform.name->text, inside, element, " = ", type, '(', name, element, ");"));
        values.push_back(concat(stored, '(', initial, inside, element, ')'));
    }
    const std::string size = is_array ? concat('[', leaf.array_size, ']') : "";
    stage.edits.append(when,
                       concat("uniform highp ", stored, ' ', name, size,
                              initial.empty() ? "" : concat(" = ", stored, size, '(', join(values, ", "), ')'), ';'));
}

}  // namespace

void replace_booleans(Rewriting& stage, const pack::Reader& reader, const std::vector<Case<pack::Uniform>>& leaves) {
    if (leaves.empty()) return;
    for (const Variable* uniform : stage.module.model.interface) {
        if (uniform->storage != Storage::uniform || uniform->is_block()) continue;
        const Cond when = holds_boolean(*uniform);
        if (!when.possible()) continue;
        stage.edits.remove(uniform->specifier().first, uniform->specifier().type_token, when);
        const bool has_initializer = !uniform->unit->expression.empty();
        const std::string initial = has_initializer ? keep_initializer(stage, *uniform, when) : "";
        for (const auto& [declared, leaf] : leaves) {
            if (root_of(reader[leaf.gl_name]) == stage.text.written_name(uniform->name->text) && declared.meets(when))
                add_leaf(stage, *uniform, initial, reader, leaf, declared & when);
        }
    }
}

}  // namespace shv::tool
