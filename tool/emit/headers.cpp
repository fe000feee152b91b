#include "emit/headers.hpp"

#include <map>
#include <set>

#include "emit/identifiers.hpp"
#include "emit/uniform_handles.hpp"
#include "support/text.hpp"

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
    append(text, "}  // namespace programs\n\n", scoped, "namespace uniforms {\n", uniform_handles(reader),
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
        define(concat("uniform_", reader.uniform_name(i)),
               concat("SHV_UNIFORM(", i, "U, ", reader.header().interface_id, "U)"));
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
