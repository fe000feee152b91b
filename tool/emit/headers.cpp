#include "emit/headers.hpp"

#include <algorithm>
#include <charconv>
#include <map>
#include <set>

#include "emit/identifiers.hpp"
#include "support/text.hpp"
#include "syntax/words.hpp"

namespace shv::tool {
namespace {

std::string namespace_of(const pack::Reader& reader) { return Identifiers{"main"}.add(reader[reader.header().name]); }

std::string banner() {
    return concat("/* ", generated_mark, ". Edits here are lost at the next build. */\n#pragma once\n\n");
}

/// The name has the interface's id, so that a header and an embedded pack from different builds do not link.
std::string embedded_function(const pack::Reader& reader) {
    return concat("shv_", namespace_of(reader), "_pack_for_header_", reader.header().interface_id);
}

std::string embedded_declaration(const pack::Reader& reader) {
    return concat("SHV_API shv_bytes ", embedded_function(reader), "(void)");
}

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
    explicit UniformHandles(const pack::Reader& reader) : reader_(reader) {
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
        return concat(structs_.empty() ? "" : concat("namespace structs_ {\n", structs_, "}  // namespace structs_\n"),
                      variables_);
    }

private:
    void declare(const std::string& name, const Handle& handle) {
        if (handle.is_regular()) {
            append(variables_, "inline constexpr ", type_of(handle), ' ', names_.add(name), value_of(handle, &handle),
                   ";\n");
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
            return concat("::std::array<", type_of(shape.element_shape()), ", ", shape.elements.rbegin()->first + 1,
                          ">");
        std::string body;
        Identifiers members;
        for (const auto& [name, field] : shape.fields)
            append(body, "    ", type_of(field), ' ', members.add(name), ";\n");
        const std::string name = concat("Struct", struct_count_++, '_');
        append(structs_, "struct ", name, " {\n", body, "};\n");
        return "structs_::" + name;
    }

    template <class Map, class Key>
    static const Handle* part(const Handle* handle, Map Handle::*parts, const Key& key) {
        return handle != nullptr && (handle->*parts).contains(key) ? &(handle->*parts).at(key) : nullptr;
    }

    [[nodiscard]] std::string value_of(const Handle& shape, const Handle* handle) const {
        if (!shape.types.empty()) return handle == nullptr ? "{}" : concat("{{", handle->index, "U}}");
        std::vector<std::string> parts;
        for (const auto& [name, field] : shape.fields)
            parts.push_back(value_of(field, part(handle, &Handle::fields, name)));
        if (shape.elements.empty()) return concat('{', join(parts, ", "), '}');
        const Handle element = shape.element_shape();
        for (std::size_t i = 0; i <= shape.elements.rbegin()->first; ++i)
            parts.push_back(value_of(element, part(handle, &Handle::elements, i)));
        return concat("{{", join(parts, ", "), "}}");
    }

    const pack::Reader& reader_;
    Handle root_;
    Identifiers names_{"structs_"};
    std::string structs_;
    std::string variables_;
    int struct_count_ = 0;
};

using Effects = std::vector<pack::Effect>;

bool same_bits(const pack::Effect& a, const pack::Effect& b) { return a.bit == b.bit && a.values == b.values; }

/// The project's effects, and those of programs whose name means the same wherever it is used.
Effects shared_effects(const pack::Reader& reader) {
    Effects shared;
    for (const pack::Effect effect : reader[reader.header().effects]) shared.push_back(effect);
    std::map<std::string_view, std::optional<pack::Effect>> own;
    for (const pack::Effect effect : reader.all<pack::Effect>()) {
        const auto [known, is_new] = own.try_emplace(reader[effect.name], effect);
        if (known->second && !same_bits(*known->second, effect)) known->second.reset();
    }
    for (const pack::Effect& effect : shared) own.erase(reader[effect.name]);
    for (const auto& entry : own) {
        if (entry.second) shared.push_back(*entry.second);
    }
    return shared;
}

/// All effects of a program that has its own; else none.
Effects own_effects(const pack::Reader& reader, std::uint32_t program) {
    const pack::Range<pack::Effect> range = reader.edition(program).effects;
    Effects effects;
    if (range == reader.header().effects) return effects;
    for (const pack::Effect effect : reader[range]) effects.push_back(effect);
    return effects;
}

std::string cpp_effects(const pack::Reader& reader, const Effects& effects) {
    std::string text;
    Identifiers names{"pack", "programs", "effects", "uniforms", "blocks", "attributes", "interface_id"};
    for (const pack::Effect& effect : effects) {
        const std::string name = names.add(reader[effect.name]);
        // An effect called DEBUG or OPAQUE must not break the header where that is a macro.
        append(text, "#ifndef ", name, '\n');
        if (effect.values.count == 0) {
            append(text, "inline constexpr ::shv::Mask ", name, " = ::shv::Mask{1} << ", effect.bit, ";\n");
        } else {
            std::vector<std::string> values;
            for (const pack::EffectValue value : reader[effect.values]) values.push_back(c_string(reader[value.text]));
            append(text, "inline constexpr ::shv::Choice<", values.size(), "> ", name, '{', effect.bit, ", {",
                   join(values, ", "), "}};\n");
        }
        text += "#endif\n";
    }
    return text;
}

/// The names of all programs' blocks or attributes, so that a misspelt one does not compile.
template <class Record>
std::string cpp_names(const pack::Reader& reader, std::string_view scope, pack::Range<Record> pack::Edition::*range) {
    std::set<std::string_view> all;
    for (const pack::Edition edition : reader.all<pack::Edition>()) {
        for (const Record record : reader[edition.*range]) all.insert(reader[record.name]);
    }
    std::string text = concat("namespace ", scope, " {\n");
    Identifiers names;
    for (const std::string_view name : all)
        append(text, "inline constexpr ::std::string_view ", names.add(name), " = ", c_string(name), ";\n");
    return concat(text, "}  // namespace ", scope, "\n\n");
}

}  // namespace

std::string cpp_header(const pack::Reader& reader) {
    const std::string name = namespace_of(reader);
    std::string text =
        concat(banner(), "#include <shv/shv.h>\n#include <shv/shv.hpp>\n\n", embedded_declaration(reader),
               ";\n\nnamespace ", name, " {\n\n", "/// The embedded pack, which ", reader[reader.header().name],
               ".shvpack.cpp defines.\ninline ::shv::Bytes pack() {\n    const ::shv_bytes bytes = ::",
               embedded_function(reader), "();\n",
               "    return {static_cast<const ::std::byte*>(bytes.data), bytes.size};\n}\n\n",
               "inline constexpr ::std::uint32_t interface_id = ", reader.header().interface_id, "U;\n\n",
               cpp_effects(reader, shared_effects(reader)), "\nnamespace programs {\n");
    std::string scoped;
    Identifiers programs;
    for (std::uint32_t i = 0; i < reader.all<pack::Program>().size(); ++i) {
        const std::string program = programs.add(reader[reader.all<pack::Program>()[i].name]);
        append(text, "inline constexpr ::shv::Program ", program, '{', i, "U, ::", name, "::interface_id};\n");
        if (const Effects own = own_effects(reader, i); !own.empty())
            append(scoped, "namespace effects::", program, " {\n", cpp_effects(reader, own), "}\n\n");
    }
    append(text, "}  // namespace programs\n\n", scoped, "namespace uniforms {\n", UniformHandles(reader).write(),
           "}  // namespace uniforms\n\n", cpp_names(reader, "blocks", &pack::Edition::blocks),
           cpp_names(reader, "attributes", &pack::Edition::attributes), "}  // namespace ", name, '\n');
    return text;
}

std::string c_header(const pack::Reader& reader) {
    const std::string prefix = namespace_of(reader) + '_';
    Identifiers names{prefix + "pack"};
    std::string text =
        concat(banner(), "#include <shv/shv.h>\n\n/* The embedded pack, which ", reader[reader.header().name],
               ".shvpack.cpp defines. */\n", embedded_declaration(reader), ";\nstatic inline shv_bytes ", prefix,
               "pack(void) { return ", embedded_function(reader), "(); }\n\n");
    const auto define = [&](std::string_view name, const std::string& value) {
        append(text, "#define ", names.add(concat(prefix, name)), ' ', value, '\n');
    };
    const auto define_effect = [&](const std::string& name, const pack::Effect& effect) {
        const auto shifted = [&](std::uint32_t value) { return concat("((shv_mask)", value, " << ", effect.bit, ')'); };
        define(effect.values.count == 0 ? name : concat(name, "_bits"), shifted((1U << effect.width) - 1));
        for (std::uint32_t i = 0; i < effect.values.count; ++i)
            define(concat(name, '_', reader[reader[effect.values][i].text]), shifted(i));
    };
    for (const pack::Effect& effect : shared_effects(reader)) define_effect(std::string(reader[effect.name]), effect);
    text += '\n';
    for (std::uint32_t i = 0; i < reader.all<pack::Program>().size(); ++i) {
        define(concat("program_", reader[reader.all<pack::Program>()[i].name]),
               concat("SHV_PROGRAM(", i, "U, ", reader.header().interface_id, "U)"));
        for (const pack::Effect& effect : own_effects(reader, i))
            define_effect(concat(reader[reader.edition(i).name], '_', reader[effect.name]), effect);
    }
    text += '\n';
    for (std::uint32_t i = 0; i < reader.all<pack::UniformName>().size(); ++i)
        define(concat("uniform_", reader.uniform_name(i)), concat("SHV_UNIFORM(", i, "U)"));
    return text;
}

// Every shader edit compiles this again, so it includes no header that takes time.
std::string embedding_source(const pack::Reader& reader, std::string_view bytes) {
    // String literals compile far faster than lists of numbers, but MSVC limits their length: hence rows.
    constexpr std::size_t row = 4096;
    std::string text = concat("/* ", generated_mark,
                              ". Edits here are lost at the next build. */\n#include <shv/shv.h>\n#include "
                              "<string.h>\n\nstatic const char* const rows[] = {\n");
    for (std::size_t at = 0; at < bytes.size(); at += row) append(text, c_string(bytes.substr(at, row)), ",\n");
    append(text, "};\nstatic char joined[", bytes.size(), "];\n\nstatic shv_bytes join() {\n",
           "    for (size_t at = 0, row = ", row, "; at < sizeof joined; at += row)\n",
           "        memcpy(joined + at, rows[at / row], sizeof joined - at < row ? sizeof joined - at : row);\n",
           "    return {joined, sizeof joined};\n}\n\n", embedded_declaration(reader),
           " {\n    static const shv_bytes bytes = join();\n    return bytes;\n}\n");
    return text;
}

}  // namespace shv::tool
