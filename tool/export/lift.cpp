#include "export/lift.hpp"

#include "bridge/bridge.hpp"
#include "emit/fragments.hpp"
#include "preprocess/editor.hpp"
#include "preprocess/preprocess.hpp"
#include "syntax/words.hpp"

namespace shv::tool {
namespace {

using Leaves = std::multimap<std::string_view, pack::Uniform>;

bool is_boolean(std::string_view type) { return type == "bool" || type.starts_with("bvec"); }

/// Turns declarations that hold a `bool` into plain globals, which a new `main` fills from a uniform for each leaf.
class BooleanRemover {
public:
    BooleanRemover(StageText& text, Sources& sources, const pack::Reader& reader, const Leaves& leaves)
        : text_(text), editor_(text, sources), reader_(reader), leaves_(leaves) {}

    void run() && {
        const std::vector<Token>& tokens = text_.tokens;
        std::size_t first = 0;
        int depth = 0;
        bool is_uniform = false;
        for (std::size_t at = 0; at < tokens.size(); ++at) {
            depth += tokens[at].is("{") ? 1 : tokens[at].is("}") ? -1 : 0;
            if (depth != 0) continue;
            if (tokens[at].is("main")) editor_.replace(at, Cond::always(), "shv_unconverted_main");
            is_uniform = is_uniform || tokens[at].is("uniform");
            if (is_uniform && tokens[at].is(";")) convert(first, at);
            if (tokens[at].is(";") || tokens[at].kind() == TokenKind::directive ||
                (tokens[at].is("}") && !is_uniform)) {
                first = at + 1;
                is_uniform = false;
            }
        }
        editor_.append(Cond::always(), "void main() {");
        for (const auto& [when, line] : copies_) editor_.append(when, line);
        editor_.append(Cond::always(), "shv_unconverted_main();\n}");
        std::move(editor_).apply();
    }

private:
    void convert(std::size_t first, std::size_t end) {
        const auto statement = std::span(text_.tokens).subspan(first, end - first);
        const auto keyword = std::ranges::find_if(statement, [](const Token& t) { return t.is("uniform"); });
        std::vector<pack::Uniform> declared;
        std::string constant = "const";
        int depth = 0;
        for (auto token = keyword + 1; token != statement.end(); ++token) {
            depth += token->is("{") ? 1 : token->is("}") ? -1 : 0;
            const auto [leaf, last] =
                depth == 0 ? leaves_.equal_range(token->name->text) : std::pair(leaves_.end(), leaves_.end());
            for (auto each = leaf; each != last; ++each) declared.push_back(each->second);
            append(constant, leaf == last ? " " : " shv_initial_", token->name->text);
        }
        if (std::ranges::none_of(declared, [&](const pack::Uniform& u) { return is_boolean(reader_[u.type]); })) return;

        const Cond when = keyword->when;
        for (auto token = statement.begin(); token <= keyword; ++token)
            editor_.replace(first + static_cast<std::size_t>(token - statement.begin()), when, "");
        const bool has_initializer = std::ranges::any_of(
            declared, [](const pack::Uniform& u) { return (u.flags & pack::has_initializer) != 0; });
        if (has_initializer) editor_.append(when, constant + ';');
        for (const pack::Uniform& leaf : declared) add_leaf(leaf, when);
    }

    void add_leaf(const pack::Uniform& leaf, Cond when) {
        const std::string_view type = reader_[leaf.type];
        const std::string_view path = reader_[leaf.gl_name];
        if (builtin_type(type).value_or(BuiltinType()).is_opaque())
            throw Fatal({}, concat("uniform '", root_of(path),
                                   "' holds both a bool and a sampler, which SPIR-V cannot express"));
        const std::string stored = type == "bool"     ? "int"
                                   : is_boolean(type) ? concat('i', type.substr(1))
                                                      : std::string(type);
        const std::string name = concat("shv_at_", leaf.location);
        std::vector<std::string> initial;
        for (std::uint32_t i = 0; i < leaf.array_size; ++i) {
            const std::string element = leaf.array_size == 1 ? "" : concat('[', i, ']');
            copies_.push_back({when, concat(path, element, " = ", type, '(', name, element, ");")});
            initial.push_back(concat(stored, "(shv_initial_", path, element, ')'));
        }
        const std::string size = leaf.array_size == 1 ? "" : concat('[', leaf.array_size, ']');
        editor_.append(when, concat("layout(location = ", leaf.location, ") uniform highp ", stored, ' ', name, size,
                                    (leaf.flags & pack::has_initializer) == 0
                                        ? ""
                                        : concat(" = ", stored, size, '(', join(initial, ", "), ')'),
                                    ';'));
    }

    StageText& text_;
    TextEditor editor_;
    const pack::Reader& reader_;
    const Leaves& leaves_;
    std::vector<Case<std::string>> copies_;
};

}  // namespace

Lifted lift(const pack::Reader& reader, const StageOfVariant& source, std::string text, const ExportFormat& format,
            bool is_forced) {
    const Version written = version_of(text);
    Leaves leaves;
    bool has_booleans = false;
    reader.for_each(source.edition->uniforms, source.mask, [&](const pack::Uniform& uniform) {
        const std::string_view root = root_of(reader[uniform.gl_name]);
        leaves.emplace(root, uniform);
        has_booleans = has_booleans || (format.kind == ExportFormat::Kind::spirv_opengl &&
                                        is_boolean(reader[uniform.type]) && contains(text, root));
    });
    const bool has_old_words = std::ranges::any_of(
        std::array{"gl_FragColor", "gl_FragData", "texture2D", "textureCube", "varying ", "attribute "},
        [&](std::string_view word) { return contains(text, word); });
    if (written.at_least(330, 310) && !written.compatibility && !has_booleans && !has_old_words && !is_forced)
        return {std::move(text), written};

    // Uniforms take a location from 430 on.
    const Version version{std::max(written.number, written.es     ? 310
                                                   : has_booleans ? 430
                                                                  : 330),
                          written.es, false, true};
    const Target target{version.name(), version};
    const Settings settings;
    Sources sources;
    Inputs files{sources};
    EffectSpace space(settings, sources.names(), limits::default_compiles);
    const SourceFile* file = sources.adopt(text);
    const Stage stage = reader[source.edition->stages][source.stage].stage;
    StageText lifted = preprocess({stage, {file, {}}, {file->lexed().lexemes}}, {space, files, {&target}, {}});
    if (has_booleans) BooleanRemover(lifted, sources, reader, leaves).run();
    bridge(lifted, settings, version, sources, true);
    std::string result;
    for (const TextFragment& fragment : write_fragments(lifted, {}, space)) result += fragment.text;
    return {result.substr(1) + '\n', version};
}

}  // namespace shv::tool
