#include "back/emit/uniform_handles.hpp"

#include <algorithm>
#include <map>

#include "back/emit/identifiers.hpp"
#include "base/support/text.hpp"
#include "glsl/words.hpp"

namespace shv::tool {
namespace {

/// The runtime's name for what a uniform of this type is set with.
std::string value_type(std::string_view glsl) {
    const BuiltinType type = builtin_type(glsl).value_or(BuiltinType{Scalar::sampler});
    if (type.is_opaque()) return "int_";
    const std::string_view scalar = type.scalar == Scalar::boolean            ? "b"
                                    : type.scalar == Scalar::integer          ? "i"
                                    : type.scalar == Scalar::unsigned_integer ? "u"
                                    : type.bytes == 8                         ? "d"
                                                                              : "";
    if (type.is_matrix())
        return concat(scalar, "mat", int{type.columns}, type.rows == type.columns ? "" : concat('x', int{type.rows}));
    if (type.rows > 1) return concat(scalar, "vec", int{type.rows});
    return scalar == "b"   ? "bool_"
           : scalar == "i" ? "int_"
           : scalar == "u" ? "uint_"
           : scalar == "d" ? "double_"
                           : "float_";
}

/// The handles of one uniform, as a tree of structs and arrays like the uniform itself.
struct Handle {
    std::map<std::string, Handle> fields;
    std::map<std::size_t, Handle> elements;
    std::set<std::string> types;
    std::uint32_t index = pack::none;
    bool is_array = false;

    Handle& at(std::string_view path) {
        if (path.empty()) return *this;
        const std::size_t end = std::min(path.find_first_of(".[", 1), path.size());
        if (path[0] == '.') return fields[std::string(path.substr(1, end - 1))].at(path.substr(end));
        std::size_t element = 0;
        std::from_chars(path.data() + 1, path.data() + end, element);
        return elements[element].at(path.substr(end));
    }

    /// Adds another's shape, so that all elements of an array can have one type.
    void merge(const Handle& other) {
        for (const auto& [name, field] : other.fields) fields[name].merge(field);
        for (const auto& [position, element] : other.elements) elements[position].merge(element);
        types.insert(other.types.begin(), other.types.end());
        is_array = is_array || other.is_array;
    }

    [[nodiscard]] Handle element_shape() const {
        Handle shape;
        for (const auto& entry : elements) shape.merge(entry.second);
        return shape;
    }

    /// False if one program has a struct where another has an array or a plain value.
    [[nodiscard]] bool is_regular() const {
        if (static_cast<int>(!fields.empty()) + static_cast<int>(!elements.empty()) + static_cast<int>(!types.empty()) >
            1)
            return false;
        if (!elements.empty()) return element_shape().is_regular();
        return std::ranges::all_of(fields, [](const auto& field) { return field.second.is_regular(); });
    }
};

class UniformHandles {
public:
    UniformHandles(const pack::Reader& reader, NameSet& declared) : reader_(reader), declared_(declared) {
        for (const pack::Uniform uniform : reader.all<pack::Uniform>()) {
            if (uniform.effect_bit != pack::none) continue;
            Handle& leaf = root_.at(concat('.', reader.uniform_name(uniform.name)));
            leaf.index = uniform.name;
            leaf.is_array = leaf.is_array || uniform.array_size > 1;
            leaf.types.insert("::shv::types::" + value_type(reader[uniform.type]));
        }
    }

    std::string write() {
        for (const auto& [name, handle] : root_.fields) declare(name, handle);
        const std::vector<std::string> names = Identifiers(declared_, {"structs_"}).add_all(names_);
        std::string variables;
        for (std::size_t i = 0; i < names.size(); ++i)
            append(variables, "inline constexpr ", variables_[i].type, ' ', names[i], variables_[i].value, ";\n");
        return concat(structs_.empty() ? "" : concat("namespace structs_ {\n", structs_, "}  // namespace structs_\n"),
                      variables);
    }

private:
    struct Variable {
        std::string type;
        std::string value;
    };

    void declare(const std::string& name, const Handle& handle) {
        if (handle.is_regular()) {
            names_.push_back(name);
            variables_.push_back({type_of(handle), value_of(handle, &handle)});
            return;
        }
        if (!handle.types.empty()) declare(name, {{}, {}, handle.types, handle.index, handle.is_array});
        for (const auto& [field, inner] : handle.fields) declare(concat(name, '_', field), inner);
        for (const auto& [position, inner] : handle.elements) declare(concat(name, '_', position), inner);
    }

    std::string type_of(const Handle& shape) {
        if (!shape.types.empty())
            return concat(shape.is_array ? "::shv::UniformArray<" : "::shv::Uniform<", join(shape.types, ", "), ">");
        if (!shape.elements.empty())
            return concat("::shv::HandleArray<", type_of(shape.element_shape()), ", ",
                          shape.elements.rbegin()->first + 1, ">");
        std::string body;
        std::vector<std::string> members;
        for (const auto& field : shape.fields) members.emplace_back(field.first);
        members = Identifiers(declared_).add_all(members);
        for (auto member = members.begin(); const auto& field : shape.fields)
            append(body, "    ", type_of(field.second), ' ', *member++, ";\n");
        const std::string name = concat("Struct", struct_count_++, '_');
        append(structs_, "struct ", name, " {\n", body, "};\n");
        return "structs_::" + name;
    }

    template <class Map, class Key>
    static const Handle* part(const Handle* handle, Map Handle::*parts, const Key& key) {
        return handle != nullptr && (handle->*parts).contains(key) ? &(handle->*parts).at(key) : nullptr;
    }

    [[nodiscard]] std::string value_of(const Handle& shape, const Handle* handle) const {
        if (!shape.types.empty())
            return concat("{{", handle == nullptr ? pack::none : handle->index, "U, 0U, ",
                          reader_.header().interface_id, "U}}");
        std::vector<std::string> parts;
        for (const auto& [name, field] : shape.fields)
            parts.push_back(value_of(field, part(handle, &Handle::fields, name)));
        if (shape.elements.empty()) return concat('{', join(parts, ", "), '}');
        const Handle element = shape.element_shape();
        for (std::size_t i = 0; i <= shape.elements.rbegin()->first; ++i)
            parts.push_back(value_of(element, part(handle, &Handle::elements, i)));
        return concat("{{{", join(parts, ", "), "}}}");
    }

    const pack::Reader& reader_;
    NameSet& declared_;
    Handle root_;
    std::vector<std::string> names_;  // of `variables_`
    std::string structs_;
    std::vector<Variable> variables_;
    int struct_count_ = 0;
};

}  // namespace

std::string uniform_handles(const pack::Reader& reader, NameSet& declared) {
    return UniformHandles(reader, declared).write();
}

}  // namespace shv::tool
