#include "check/link/linking.hpp"

namespace shv::tool {
namespace {

std::uint32_t version_token(const StageText& text, Cond when) {
    for (std::uint32_t at = 0; at < text.version_count; ++at) {
        if (text.tokens[at].when.meets(when)) return at;
    }
    return 0;
}

}  // namespace

Fact<Version> Linking::newest_version(std::span<const Module> stages) {
    Fact<Version> newest = stages[0].text.version;
    for (const Module& stage : stages.subspan(1)) {
        newest.fold(stage.text.version, [](Version a, Version b) { return std::max(a, b); });
    }
    return newest;
}

Fault* Linking::fault(LinkRule rule, std::size_t stage, std::uint32_t token, Cond when, std::string message,
                      std::optional<Other> other) const {
    if (!applies(rule) || !when.meets(sound)) return nullptr;
    Diagnostic diagnostic = stages[stage].text.error(token, std::move(message));
    if (other) {
        const StageText& text = stages[other->stage].text;
        diagnostic.notes.push_back({text.origins.place(text.token_at(other->token)),
                                    concat("the other one, in the ", pack::name_of(text.stage), " stage")});
    }
    return &faults.emplace_back(Fault{when & sound, std::move(diagnostic)});
}

void check_versions(const Linking& linking) {
    const StageText& first = linking.stages[0].text;
    for (std::size_t stage = 1; stage < linking.stages.size(); ++stage) {
        const StageText& text = linking.stages[stage].text;
        for (const auto& [when, mine] : text.version) {
            for (const auto& [both, theirs] : first.version.within(when)) {
                if ((!mine.es && !theirs.es) || mine.number == theirs.number) continue;
                linking.fault(LinkRule::versions, stage, version_token(text, both), both,
                              concat("GLSL ", mine.name(), " cannot be linked with GLSL ", theirs.name()),
                              Linking::Other{0, version_token(first, both)});
            }
        }
    }
}

std::string spell_type(const Type& type, const Numbers& numbers, std::size_t first_size) {
    std::string text(type.name);
    for (std::size_t i = first_size; i < type.sizes.size(); ++i) {
        const Value size = numbers(type.sizes[i]);
        append(text, '[', size.known() ? std::to_string(size.number) : "", ']');
    }
    return text;
}

}  // namespace shv::tool
