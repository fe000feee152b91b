#include "bridge/bridge.hpp"

#include <set>

#include "bridge/passes.hpp"
#include "syntax/builtin_functions.hpp"
#include "syntax/words.hpp"

namespace shv::tool {
namespace {

constexpr std::string_view own_prefix = "shv_own_";

/// Words that an older shader may use as names.
bool is_newer_keyword(std::string_view name, Version version) {
    struct Words {
        int desktop;
        int es;
        std::vector<std::string_view> words;
    };
    static const std::array<Words, 4> all{{
        {130, 300, split("flat smooth noperspective centroid layout uint case filter common partition active", ' ')},
        {400, 300, split("sample patch subroutine", ' ')},
        {420, 300, split("coherent restrict readonly writeonly resource", ' ')},
        {400, 310, split("buffer shared precise", ' ')},
    }};
    return std::ranges::any_of(all, [&](const Words& since) {
        return version.at_least(since.desktop, since.es) && std::ranges::count(since.words, name) != 0;
    });
}

/// Renames the shader's own variables and functions where the target, or the bridge, needs their names.
void free_names(Bridging& bridging) {
    const std::vector<Token>& tokens = bridging.text.tokens;
    struct Claim {
        bool is_keyword = false;
        Cond is_function;  // of the target, and not of the version that the shader was written for
        Cond declared;
        std::vector<std::size_t> uses;
    };
    ByName<Claim> claims;
    std::set<const Name*> structs;
    std::vector<const Name*> contested;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        const Name* name = tokens[at].name;
        if (!name->is_identifier()) continue;
        if (name->is("struct")) structs.insert(bridging.after(at).name);
        if (claims.find(name) == nullptr) {
            Claim& claim = claims[name];
            claim.is_keyword = is_newer_keyword(name->text, bridging.target) ||
                               (bridging.for_spirv && is_among(name->text, "sampler samplerShadow subpassInput"));
            if (is_core_function(name->text, bridging.target) || !modern_texture_function(name->text).empty()) {
                claim.is_function = bridging.text.written_version.where([&](Version written) {
                    return !is_core_function(name->text, written) || !modern_texture_function(name->text).empty();
                });
            }
            if (bridging.for_spirv && may_be_builtin_function(name->text) && !builtin_type(name->text))
                claim.is_function |=
                    bridging.text.written_version.where([&](Version v) { return !is_core_function(name->text, v); });
            if (claim.is_keyword || claim.is_function.possible()) contested.push_back(name);
        }
        Claim& claim = claims[name];
        if (!claim.is_keyword && claim.is_function == Cond::never()) continue;
        claim.uses.push_back(at);
        const Token& before = bridging.before(at);
        const bool is_call = bridging.after(at).is("(");
        const bool follows_type = builtin_type(before.name->text) || before.is("void") || structs.contains(before.name);
        if (claim.is_keyword ? follows_type || (before.is(",") && bridging.after(at).is(";")) : follows_type && is_call)
            claim.declared |= tokens[at].when;
    }
    for (const Name* name : contested) {
        const Claim& claim = claims[name];
        for (const std::size_t at : claim.uses) {
            // A function's name without a call can only be a variable.
            const Cond own = claim.is_keyword             ? claim.declared
                             : bridging.after(at).is("(") ? claim.declared & claim.is_function
                                                          : claim.is_function;
            bridging.editor.replace(at, own, concat(own_prefix, name->text));
        }
    }
}

/// ES has no default precision for most types, and a shader from the desktop expects the highest.
void state_precisions(Bridging& bridging) {
    const StageText& text = bridging.text;
    std::map<std::string_view, Cond> used;
    std::map<std::string_view, Cond> stated;
    for (std::size_t at = 0; at < text.tokens.size(); ++at) {
        const Token& token = text.tokens[at];
        if (bridging.matches(at, {"precision", "*", "*"})) stated[text.tokens[at + 2].name->text] |= token.when;
        const std::string_view name = token.name->text;
        if (contains(name, "sampler") || contains(name, "image")) used[name] |= token.when;
    }
    if (text.stage == Stage::fragment) {
        bridging.editor.prepend(!stated["float"], "precision highp float;");
        bridging.editor.prepend(!stated["float"] - stated["int"], "precision highp int;");
    }
    for (const auto& [type, when] : used) {
        if (!builtin_type(type)) continue;
        // These have a default, and a stage that changed it might no longer agree with another.
        if (type == "sampler2D" || type == "samplerCube" || type == "samplerExternalOES") continue;
        bridging.editor.prepend(when - stated[type], concat("precision highp ", type, ';'));
    }
}

void drop_precisions(Bridging& bridging) {
    const std::vector<Token>& tokens = bridging.text.tokens;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        if (bridging.matches(at, {"precision", "*", "*", ";"})) bridging.remove(at, 4);
        if (is_precision(tokens[at].name->text)) bridging.remove(at, 1);
    }
}

void drop_float_suffixes(Bridging& bridging) {
    const std::vector<Token>& tokens = bridging.text.tokens;
    for (std::size_t at = 0; at < tokens.size(); ++at) {
        const std::string_view text = tokens[at].name->text;
        if (tokens[at].kind() == TokenKind::number && (text.ends_with('f') || text.ends_with('F')) &&
            text.find_first_of("xXlL") == std::string_view::npos &&
            text.find_first_of(".eE") != std::string_view::npos) {
            bridging.editor.replace(at, tokens[at].when, text.substr(0, text.size() - 1));
        }
    }
}

}  // namespace

const Token& Bridging::before(std::size_t at) const {
    for (std::size_t other = at; other > 0; --other) {
        if (text.tokens[other - 1].when.meets(text.tokens[at].when)) return text.tokens[other - 1];
    }
    return text.end;
}

const Token& Bridging::after(std::size_t at) const {
    std::size_t other = at + 1;
    while (other < text.tokens.size() && !text.tokens[other].when.meets(text.tokens[at].when)) ++other;
    return text.token_at(other);
}

void Bridging::close_call(std::size_t at, Cond when, std::string_view code) {
    for (Fact<int> depth(when, 0); ++at < text.tokens.size() && !depth.empty();) {
        const Token& token = text.tokens[at];
        if (!token.is("(") && !token.is(")")) continue;
        depth.update(token.when, [&](int open) { return open + (token.is("(") ? 1 : -1); });
        const Cond closed = token.when & depth.where([](int open) { return open <= 0; });
        editor.replace(at, closed, code);
        depth = depth.within(!closed);
    }
}

bool Bridging::matches(std::size_t at, std::initializer_list<std::string_view> spellings) const {
    const Cond when = text.token_at(at).when;
    return std::ranges::all_of(spellings, [&](std::string_view spelling) {
        return at < text.tokens.size() && (spelling == "*" || text.tokens[at].is(spelling)) &&
               text.tokens[at++].when.covers(when);
    });
}

void Bridging::remove(std::size_t at, std::size_t count) {
    for (std::size_t i = 0; i < count; ++i) editor.replace(at + i, text.tokens[at].when, "");
}

std::size_t Bridging::declared_name(std::size_t at) const {
    while (is_precision(text.token_at(at).name->text)) ++at;
    return at + 1;
}

void bridge(StageText& text, const Settings& settings, Version target, Sources& sources, bool for_spirv) {
    const auto run = [&](std::initializer_list<void (*)(Bridging&)> passes) {
        Bridging bridging{text, settings, target, for_spirv, {text, sources}};
        for (const auto pass : passes) {
            if (pass != nullptr) pass(bridging);
        }
        std::move(bridging.editor).apply();
    };
    run({free_names, lift_numbers,
         target.es            ? state_precisions
         : target.is_legacy() ? drop_precisions
                              : nullptr,
         target.at_least(120, 300) ? nullptr : drop_float_suffixes});
    run({target.is_legacy() ? antiquate : modernise});
}

std::string written_name(std::string_view bridged) {
    std::string name(bridged);
    replace_all(name, own_prefix, "");
    return name;
}

}  // namespace shv::tool
