#include "back/emit/headers.hpp"

#include <map>
#include <set>

#include "back/emit/identifiers.hpp"
#include "back/emit/uniform_handles.hpp"
#include "base/support/text.hpp"

namespace shv::tool {
namespace {

std::string c_prefix_of(const pack::Reader& reader) { return Identifiers{"main"}.add(reader[reader.header().name]); }

std::string banner() {
    return concat("/* ", generated_mark, ". Edits here are lost at the next build. */\n#pragma once\n\n");
}

/// The name has the interface's id, so that a header and an embedded pack from different builds do not link.
std::string embedded_function(const pack::Reader& reader) {
    return concat("shv_", c_prefix_of(reader), "_pack_for_header_", reader.header().interface_id);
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

std::string cpp_effect(const pack::Reader& reader, const pack::Effect& effect, std::string_view name) {
    if (effect.values.count == 0)
        return concat("inline constexpr ::shv::Mask ", name, " = ::shv::Mask{1} << ", effect.bit, ";\n");
    std::vector<std::string> values;
    for (const pack::EffectValue value : reader[effect.values]) values.push_back(c_string(reader[value.text]));
    return concat("inline constexpr ::shv::Choice<", values.size(), "> ", name, '{', effect.bit, ", {",
                  join(values, ", "), "}};\n");
}

/// A mask is a plain number. Where DEBUG is a macro, `use(program, DEBUG)` would compile and draw another variant, and
/// to change the macro would change the game's other code. So the game must say that it knows.
std::string cpp_effects(const pack::Reader& reader, const Effects& effects) {
    Identifiers names{"pack", "programs", "effects", "uniforms", "blocks", "attributes", "interface_id"};
    std::vector<std::string> usual_names;
    for (const pack::Effect& effect : effects) usual_names.emplace_back(reader[effect.name]);
    usual_names = names.add_all(usual_names);
    std::string text;
    for (std::size_t i = 0; i < effects.size(); ++i) {
        const std::string written(reader[effects[i].name]);
        const std::string usual = cpp_effect(reader, effects[i], usual_names[i]);
        if (is_keyword(written)) {
            text += usual;
            continue;
        }
        const std::string renamed = usual_names[i] != written ? usual_names[i] : names.add(written);
        append(text, "#if defined(SHV_RENAME_", written, ")\n", cpp_effect(reader, effects[i], renamed),
               "#elif defined(", written, ")\n#error \"", written, " is both an effect and a macro. Define SHV_RENAME_",
               written, " and write ", renamed, " for the effect, or rename it in the project file.\"\n#else\n", usual,
               "#endif\n");
    }
    return text;
}

/// Sets aside the macros that have the names which `code` declares. None of those names is a number, so a macro that
/// takes the place of one in the game's code is a compile error.
std::string without_macros(const NameSet& names, std::string_view code) {
    std::string before;
    std::string after;
    for (const std::string& name : names) {
        append(before, "#pragma push_macro(\"", name, "\")\n#undef ", name, '\n');
        append(after, "#pragma pop_macro(\"", name, "\")\n");
    }
    return concat(before, code, '\n', after);
}

/// <windows.h> defines `near` and `far` as nothing, and `NEAR` and `FAR` as those. Both names are common in shaders
/// and have meant nothing since 16-bit Windows, so they become names again.
std::string free_near_and_far(const NameSet& names) {
    std::string text;
    for (const auto& [name, upper] : {std::pair("near", "NEAR"), {"far", "FAR"}}) {
        if (!names.contains(name)) continue;
        append(text, "#ifdef ", name, "\n#undef ", name, "\n#define ", name, ' ', name,
               "\n#if defined(_WIN32) && defined(", upper, ")\n#undef ", upper, "\n#define ", upper,
               "\n#endif\n#endif\n\n");
    }
    return text;
}

/// The names of all programs' blocks or attributes, so that a misspelt one does not compile.
template <class Record>
std::string cpp_names(const pack::Reader& reader, std::string_view scope, pack::Range<Record> pack::Edition::*range,
                      NameSet& declared) {
    std::set<std::string_view> all;
    for (const pack::Edition edition : reader.all<pack::Edition>()) {
        for (const Record record : reader[edition.*range]) all.insert(reader[record.name]);
    }
    std::string text = concat("namespace ", scope, " {\n");
    const std::vector<std::string> names = Identifiers(declared).add_all({all.begin(), all.end()});
    for (auto identifier = names.begin(); const std::string_view name : all)
        append(text, "inline constexpr ::std::string_view ", *identifier++, " = ", c_string(name), ";\n");
    return concat(text, "}  // namespace ", scope, "\n\n");
}

}  // namespace

std::string cpp_header(const pack::Reader& reader) {
    const std::string name = global_name(reader[reader.header().name]);
    const std::string interface_id = concat(reader.header().interface_id, 'U');
    NameSet declared;
    std::string handles = "namespace programs {\n";
    std::string effects = cpp_effects(reader, shared_effects(reader));
    std::vector<std::string> programs;
    for (const pack::Program program : reader.all<pack::Program>()) programs.emplace_back(reader[program.name]);
    programs = Identifiers(declared).add_all(programs);
    for (std::uint32_t i = 0; i < programs.size(); ++i) {
        const std::string& program = programs[i];
        append(handles, "inline constexpr ::shv::Program ", program, '{', i, "U, ", interface_id, "};\n");
        if (const Effects own = own_effects(reader, i); !own.empty()) {
            effects += without_macros({program}, concat("namespace effects::", program, " {"));
            append(effects, cpp_effects(reader, own), "}\n");
        }
    }
    append(handles, "}  // namespace programs\n\nnamespace uniforms {\n", uniform_handles(reader, declared),
           "}  // namespace uniforms\n\n");
    handles += cpp_names(reader, "blocks", &pack::Edition::blocks, declared);
    handles += cpp_names(reader, "attributes", &pack::Edition::attributes, declared);
    return concat(banner(), "#include <shv/shv.h>\n#include <shv/shv.hpp>\n\n", embedded_declaration(reader), ";\n\n",
                  free_near_and_far(declared), without_macros({name}, concat("namespace ", name, " {")),
                  "\n/// The embedded pack, which ", reader[reader.header().name],
                  ".shvpack.cpp defines.\ninline ::shv::Bytes pack() {\n    const ::shv_bytes bytes = ::",
                  embedded_function(reader),
                  "();\n    return {static_cast<const ::std::byte*>(bytes.data), bytes.size};\n}\n\n",
                  "inline constexpr ::std::uint32_t interface_id = ", interface_id, ";\n\n", effects, '\n',
                  without_macros(declared, handles), "\n}  // namespace ", name, '\n');
}

std::string c_header(const pack::Reader& reader) {
    const std::string prefix = c_prefix_of(reader) + '_';
    const std::string text =
        concat(banner(), "#include <shv/shv.h>\n\n/* The embedded pack, which ", reader[reader.header().name],
               ".shvpack.cpp defines. */\n", embedded_declaration(reader), ";\nstatic inline shv_bytes ", prefix,
               "pack(void) { return ", embedded_function(reader), "(); }\n\n");
    std::vector<std::string> names;
    std::vector<std::string> values;
    const auto define = [&](std::string_view name, std::string value) {
        names.push_back(concat(prefix, name));
        values.push_back(std::move(value));
    };
    const auto define_effect = [&](const std::string& name, const pack::Effect& effect) {
        const auto shifted = [&](std::uint32_t value) { return concat("((shv_mask)", value, " << ", effect.bit, ')'); };
        define(effect.values.count == 0 ? name : concat(name, "_bits"), shifted((1U << effect.width) - 1));
        for (std::uint32_t i = 0; i < effect.values.count; ++i)
            define(concat(name, '_', reader[reader[effect.values][i].text]), shifted(i));
    };
    for (const pack::Effect& effect : shared_effects(reader)) define_effect(std::string(reader[effect.name]), effect);
    for (std::uint32_t i = 0; i < reader.all<pack::Program>().size(); ++i) {
        define(concat("program_", reader[reader.all<pack::Program>()[i].name]),
               concat("SHV_PROGRAM(", i, "U, ", reader.header().interface_id, "U)"));
        for (const pack::Effect& effect : own_effects(reader, i))
            define_effect(concat(reader[reader.edition(i).name], '_', reader[effect.name]), effect);
    }
    for (std::uint32_t i = 0; i < reader.all<pack::UniformName>().size(); ++i)
        define(concat("uniform_", reader.uniform_name(i)),
               concat("SHV_UNIFORM(", i, "U, ", reader.header().interface_id, "U)"));
    names = Identifiers{prefix + "pack"}.add_all(names);
    std::string checks;
    std::string macros;
    for (std::size_t i = 0; i < names.size(); ++i) {
        // A second definition would only be a warning, and one of the two would have the other's value.
        append(checks, "#ifdef ", names[i], "\n#error \"", names[i],
               " is already a macro; change the name in the project file.\"\n#endif\n");
        append(macros, "#define ", names[i], ' ', values[i], '\n');
    }
    return concat(text, checks, '\n', macros);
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
