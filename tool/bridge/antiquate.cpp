#include "bridge/bridge.hpp"
#include "bridge/passes.hpp"
#include "syntax/words.hpp"

namespace shv::tool {
namespace {

class Antiquator {
public:
    explicit Antiquator(Bridging& bridging) : bridging_(bridging), text_(bridging.text) {}

    void run() {
        Fact<int> depth(Cond::always(), 0);
        for (std::size_t at = 0; at < text_.tokens.size(); ++at) {
            const Token& token = text_.tokens[at];
            if (token.is("(") || token.is(")")) {
                depth.update(token.when, [&](int open) { return open + (token.is("(") ? 1 : -1); });
            } else if (token.is("in") || token.is("out") || token.is("smooth")) {
                qualifier(at, token.when & depth.where([](int open) { return open == 0; }));
            } else if (token.name->text.starts_with("sampler") && builtin_type(token.name->text)) {
                note_samplers(at);
            } else if (token.is("texture") || token.is("textureProj") || token.is("textureLod") ||
                       token.is("textureProjLod")) {
                sample(at);
            }
        }
        write_outputs();
    }

private:
    struct Output {
        Cond when;
        std::string_view name;
        int components;
        std::int64_t location;
    };

    void qualifier(std::size_t at, Cond global) {
        const Token& token = text_.tokens[at];
        const auto become = [&](std::string_view code) { bridging_.editor.replace(at, global, code); };
        if (token.is("smooth")) {
            if (bridging_.after(at).is("in") || bridging_.after(at).is("out")) become("");
            return;
        }
        if (text_.stage == Stage::vertex) return become(token.is("in") ? "attribute" : "varying");
        if (token.is("in")) return become("varying");

        const std::size_t name = bridging_.declared_name(at + 1);
        const std::optional<BuiltinType> type = builtin_type(text_.token_at(name - 1).name->text);
        if (!type || type->scalar != Scalar::real || !text_.token_at(name + 1).is(";")) return;
        become("");
        const std::string_view spelling = text_.tokens[name].name->text;
        outputs_.push_back({global, spelling, type->rows,
                            text_.own_number(Owned::outputs, written_name(spelling), bridging_.settings).value_or(0)});
    }

    /// Outputs become plain globals, which a new `main` copies out after the shader's own has run.
    void write_outputs() {
        Cond any;
        Cond several;
        for (const Output& output : outputs_) {
            several |= output.location > 0 ? output.when : Cond::never();
            any |= output.when;
            for (const Output& other : outputs_) {
                if (&other == &output) break;
                if (other.location != output.location || !other.when.meets(output.when)) continue;
                text_.faults.push_back(
                    {other.when & output.when,
                     text_.error(position_of(output.name),
                                 concat("outputs '", other.name, "' and '", output.name,
                                        "' need numbers: give them layout(location), or list them in [outputs]"))});
            }
        }
        for (std::size_t at = 0; at < text_.tokens.size() && any.possible(); ++at) {
            if (text_.tokens[at].is("main")) bridging_.editor.replace(at, any, "shv_main");
        }
        bridging_.editor.append(any, "void main() {\n    shv_main();");
        for (const Output& output : outputs_) {
            const std::string_view channels =
                std::string_view(".rgb").substr(0, output.components == 4 ? 0 : output.components + 1);
            bridging_.editor.append(output.when - several,
                                    concat("    gl_FragColor", channels, " = ", output.name, ';'));
            bridging_.editor.append(output.when & several, concat("    gl_FragData[", output.location, ']', channels,
                                                                  " = ", output.name, ';'));
        }
        bridging_.editor.append(any, "}");
    }

    [[nodiscard]] std::size_t position_of(std::string_view name) const {
        return static_cast<std::size_t>(std::ranges::find_if(text_.tokens, [&](const Token& t) { return t.is(name); }) -
                                        text_.tokens.begin());
    }

    /// The old functions are named after the sampler's type, which the latest declaration of its name gives.
    void note_samplers(std::size_t type) {
        const Token& declared = text_.tokens[type];
        for (std::size_t at = type + 1; at < text_.tokens.size(); ++at) {
            const Token& token = text_.tokens[at];
            if (!token.when.meets(declared.when)) continue;
            if (token.is(";") || token.is(")") || builtin_type(token.name->text) ||
                (token.name->is_identifier() && bridging_.after(at).name->is_identifier()))
                return;
            if (token.name->is_identifier())
                shapes_[token.name].set(declared.when & token.when, declared.name->text.substr(7));
        }
    }

    void sample(std::size_t call) {
        const Token& function = text_.tokens[call];
        // An old shader may have a variable or a function of its own with the name.
        if (builtin_type(bridging_.before(call).name->text)) own_[function.name] |= function.when;
        if (!bridging_.after(call).is("(")) return;
        Fact<std::string_view> shapes;
        int brackets = 0;
        for (std::size_t at = call + 2; at < text_.tokens.size() && !(brackets == 0 && text_.tokens[at].is(","));
             ++at) {
            const Token& token = text_.tokens[at];
            brackets += token.is("[") ? 1 : token.is("]") ? -1 : 0;
            const Fact<std::string_view>* known = brackets == 0 ? shapes_.find(token.name) : nullptr;
            if (known == nullptr) continue;
            for (const auto& [when, shape] : known->within((function.when & token.when) - own_[function.name]))
                shapes.set(when, shape);
        }
        const std::string_view kind = function.name->text.substr(7);
        for (const auto& [when, shape] : shapes) {
            const bool is_shadow = shape.ends_with("Shadow");
            bridging_.editor.replace(
                call, when, concat(is_shadow ? "shadow" : "texture", shape.substr(0, shape.find("Shadow")), kind));
            if (is_shadow) bridging_.close_call(call, when, ").r");
        }
    }

    Bridging& bridging_;
    StageText& text_;
    ByName<Fact<std::string_view>> shapes_;
    ByName<Cond> own_;
    std::vector<Output> outputs_;
};

}  // namespace

void antiquate(Bridging& bridging) { Antiquator(bridging).run(); }

}  // namespace shv::tool
