#include "oracle/comparison.hpp"

#include <algorithm>
#include <set>

#include "headless/gl_context.hpp"

namespace shv::oracle {
namespace {

using tool::concat;

constexpr std::array file_names{"main.vert", "main.tesc", "main.tese", "main.geom", "main.frag", "main.comp"};

/// The text without blanks, directives and layout qualifiers, and with each uniform declaration on its own. That
/// leaves out all that the tool may add.
std::string essence(const std::string& text) {
    std::string code;
    for (const std::string_view line : tool::split(text, '\n')) {
        if (tool::trim(line).starts_with('#')) continue;
        std::ranges::copy_if(line, std::back_inserter(code), [](char c) { return c != ' ' && c != '\t'; });
    }
    for (auto at = code.find("layout("); at != std::string::npos; at = code.find("layout(", at))
        code.erase(at, code.find(')', at) + 1 - at);
    return code;
}

/// The globals of an essence: each runs to a semicolon, or to the end of a function's body.
std::vector<std::string> globals_of(const std::string& code) {
    std::vector<std::string> globals(1);
    int depth = 0;
    bool has_body = false;
    for (const char c : code) {
        if (c == '{' && depth++ == 0) has_body = globals.back().ends_with(')');
        if (c == '}') --depth;
        globals.back() += c;
        if (depth == 0 && (c == ';' || (c == '}' && std::exchange(has_body, false)))) globals.emplace_back();
    }
    return globals;
}

/// The original without the functions and prototypes that `written` lacks. That nothing calls them is for Mesa to say.
std::string without_dropped_functions(const std::string& original, const std::string& written) {
    const std::vector<std::string> kept = globals_of(written);
    std::string result;
    for (const std::string& global : globals_of(original)) {
        const bool is_function = global.ends_with('}') || (global.ends_with(");") && !tool::contains(global, "="));
        if (!is_function || std::ranges::count(kept, global) != 0) result += global;
    }
    return result;
}

/// Whether `written` is `original` with some commas replaced by a semicolon and the start of their declaration.
bool same_but_for_splits(std::string_view original, std::string_view written) {
    std::size_t declaration = 0;
    for (std::size_t at = 0; at < original.size(); ++at) {
        if (written.empty()) return false;
        const bool splits = original[at] == ',' && written[0] == ';';
        if (!splits && original[at] != written[0]) return false;
        written.remove_prefix(1);
        if (original[at] == ';' || original[at] == '}') declaration = at + 1;
        if (!splits) continue;
        // The repeated specifier ends where the next declarator begins.
        const std::string_view rest = original.substr(at + 1, 3);
        std::size_t length = 1;
        while (length < written.size() && written[length - 1] == original[declaration + length - 1] &&
               !written.substr(length).starts_with(rest.substr(0, rest.find(','))))
            ++length;
        written.remove_prefix(std::min(length, written.size()));
    }
    return written.empty();
}

std::string resource_name(GLuint program, GLenum kind, GLuint index) {
    std::string name(200, '\0');
    glGetProgramResourceName(program, kind, index, static_cast<GLsizei>(name.size()), nullptr, name.data());
    name.resize(name.find('\0'));
    if (name.ends_with("[0]")) name.resize(name.size() - 3);
    return name;
}

GLint property(GLuint program, GLenum kind, GLuint index, GLenum which) {
    GLint value = -1;
    glGetProgramResourceiv(program, kind, index, 1, &which, 1, nullptr, &value);
    return value;
}

GLuint active(GLuint program, GLenum kind) {
    GLint count = 0;
    glGetProgramInterfaceiv(program, kind, GL_ACTIVE_RESOURCES, &count);
    return static_cast<GLuint>(count);
}

class Reflection {
public:
    Reflection(const pack::Reader& reader, std::uint64_t mask, GLuint linked, bool located, bool bound)
        : reader_(reader),
          program_(reader.edition(0)),
          mask_(mask),
          linked_(linked),
          located_(located),
          bound_(bound) {}

    std::string check() {
        for (const GLenum kind : {GL_UNIFORM, GL_BUFFER_VARIABLE}) {
            for (GLuint i = 0; i < active(linked_, kind); ++i) {
                const std::string name = resource_name(linked_, kind, i);
                const GLint block = property(linked_, kind, i, GL_BLOCK_INDEX);
                if (name.starts_with("gl_")) continue;
                if (block < 0 ? !has_uniform(name, i) : !has_member(name, kind, i, static_cast<GLuint>(block))) {
                    return concat("Mesa's '", name, "' is not as reflected");
                }
            }
        }
        return {};
    }

private:
    bool has_uniform(const std::string& name, GLuint index) {
        const GLint location = property(linked_, GL_UNIFORM, index, GL_LOCATION);
        int matches = 0;
        reader_.for_each(program_.uniforms, mask_, [&](const pack::Uniform& uniform) {
            if (reader_.uniform_name(uniform.name) != name) return;
            GLint unit = -1;
            const bool has_unit = bound_ && uniform.unit != pack::none && location >= 0 && !tool::contains(name, ".");
            if (has_unit) glGetUniformiv(linked_, location, &unit);
            const bool fits =
                (!located_ || static_cast<GLint>(uniform.location) == location) &&
                (!has_unit || static_cast<GLint>(uniform.unit) == unit) &&
                property(linked_, GL_UNIFORM, index, GL_ARRAY_SIZE) <= static_cast<GLint>(uniform.array_size);
            matches += fits ? 1 : 2;
        });
        return matches == 1;
    }

    bool has_member(const std::string& name, GLenum kind, GLuint index, GLuint block_index) {
        const GLenum block_kind = kind == GL_UNIFORM ? GL_UNIFORM_BLOCK : GL_SHADER_STORAGE_BLOCK;
        const std::string block_name = resource_name(linked_, block_kind, block_index);
        const std::string prefix = block_name.substr(0, block_name.find('[')) + '.';
        const auto is = [&](GLenum which, std::uint32_t value) {
            return property(linked_, kind, index, which) == static_cast<GLint>(value);
        };
        int matches = 0;
        reader_.for_each(program_.blocks, mask_, [&](const pack::Block& block) {
            if (reader_[block.name] != block_name) return;
            bool fits = !bound_ || property(linked_, block_kind, block_index, GL_BUFFER_BINDING) ==
                                       static_cast<GLint>(block.binding);
            reader_.for_each(block.sizes, mask_, [&](const pack::BlockSize& size) {
                fits = fits &&
                       (size.bytes + 15) / 16 * 16 ==
                           static_cast<std::uint32_t>(property(linked_, block_kind, block_index, GL_BUFFER_DATA_SIZE));
            });
            reader_.for_each(block.members, mask_, [&](const pack::Member& member) {
                if (reader_[member.name] != name && concat(prefix, reader_[member.name]) != name) return;
                matches += fits && is(GL_OFFSET, member.offset) && is(GL_ARRAY_STRIDE, member.array_stride) &&
                                   is(GL_MATRIX_STRIDE, member.matrix_stride)
                               ? 1
                               : 2;
            });
        });
        return matches == 1;
    }

    const pack::Reader& reader_;
    pack::Edition program_;
    std::uint64_t mask_;
    GLuint linked_;
    bool located_;
    bool bound_;
};

}  // namespace

testing::Files files_of(const Sample& sample) {
    std::string top = "rules = [";
    for (const std::string& rule : sample.rules) tool::append(top, '"', rule, "\", ");
    top += "]\n[defines]\n";
    for (const auto& [name, text] : sample.defines) tool::append(top, name, " = '", text, "'\n");
    return testing::project_of(sample.files, sample.effects, top);
}

std::string check_variant(const Sample& sample, const pack::Reader& reader, std::uint64_t mask) {
    const Texts original = variant_texts(sample, mask);
    const pack::Edition program = reader.edition(0);
    std::set<pack::Form> forms{pack::Form::portable, pack::Form::plain};
    bool on_desktop = true;
    reader.for_each(program.requirements, mask, [&](const pack::Requirement& requirement) {
        forms.insert(requirement.form);
        on_desktop = requirement.es_version == 0;
    });
    const bool original_links = link_on_mesa(original).name != 0;
    for (const pack::Form form : forms) {
        Texts texts;
        for (const pack::StageText stage : reader[program.stages]) {
            const std::string file = file_names[static_cast<std::size_t>(stage.stage)];
            const std::string& text = texts[file] = reader.text(stage, mask, form);
            const std::string written = essence(preprocessed(file, text).value_or(""));
            if (!same_but_for_splits(
                    without_dropped_functions(essence(preprocessed(file, original.at(file)).value()), written),
                    written)) {
                return concat("the tokens of ", file, " differ:\n", text);
            }
        }
        if (!original_links) continue;
        const MesaProgram linked = link_on_mesa(texts);
        if (linked.name == 0) return concat("Mesa refuses the output: ", linked.log, '\n', texts.begin()->second);
        const auto has = [&](pack::Form wanted) {
            return form == pack::Form::portable ? on_desktop && forms.contains(wanted) : form >= wanted;
        };
        std::string difference =
            Reflection(reader, mask, linked.name, has(pack::Form::located), has(pack::Form::bound)).check();
        if (!difference.empty()) return difference + '\n' + texts.begin()->second;
    }
    return {};
}

Comparison compare(const Sample& sample, Random& random, const tool::BuildOptions& options) {
    const testing::Built built = testing::build(files_of(sample), options);
    const tool::Diagnostics errors = built.errors();
    Oracle oracle(sample);
    Comparison result;
    std::vector<std::uint64_t> legal;
    for (std::uint64_t mask = 0; mask < std::uint64_t{1} << sample.effects.size(); ++mask) {
        if (!is_legal(sample, mask)) continue;
        legal.push_back(mask);
        const std::optional<std::string> expected = oracle.error(mask);
        const bool reported = std::ranges::any_of(
            errors, [&](const tool::Diagnostic& e) { return holds(e.reach.when, sample.effects, mask); });
        result.failing_masks += expected ? 1 : 0;
        if (reported != expected.has_value() && result.difference.empty() && (expected || oracle.judged_by_mesa())) {
            result.difference =
                concat("mask ", mask, expected ? " was missed: " + *expected : " is good, but was refused", '\n',
                       built.report());
        }
    }
    result.legal_masks = legal.size();
    result.judged_by_mesa = oracle.judged_by_mesa();
    if (result.difference.empty() && errors.empty()) {
        const std::uint64_t mask = random.one_of(legal);
        result.difference = check_variant(sample, built.reader(), mask);
        if (!result.difference.empty()) result.difference.insert(0, concat("mask ", mask, ": "));
    }
    return result;
}

}  // namespace shv::oracle
