#include "link/own_numbers.hpp"

#include "bridge/bridge.hpp"
#include "link/resources.hpp"

namespace shv::tool {
namespace {

constexpr std::array<std::string_view, owned_names.size()> nouns{"attribute location", "texture unit", "binding",
                                                                 "output location"};

struct Claim {
    std::size_t stage;
    const Variable* variable;
    Owned table;
    bool is_own;
    Cond live;
    std::int64_t first;
    std::int64_t end;

    [[nodiscard]] std::string name() const { return written_name(variable->link_name()); }
    [[nodiscard]] std::string_view noun() const { return nouns[static_cast<std::size_t>(table)]; }
};

void add_claims(const Linking& linking, std::size_t stage, const Variable& variable, std::vector<Claim>& claims) {
    const StageText& text = linking.stages[stage].text;
    const std::optional<Owned> table = table_of(variable, text.stage);
    if (!table || variable.layout->index.present()) return;
    const bool is_port = table == Owned::attributes || table == Owned::outputs;
    const Value written = linking.numbers(is_port ? variable.layout->location : variable.layout->binding);
    const std::optional<std::int64_t> own = own_number(variable, text, linking.space.settings());
    if (!own && !written.known()) return;
    const auto index = static_cast<std::size_t>(*table);
    if (own && written.known() && own != written.number) {
        linking.fault(LinkRule::own_numbers, stage, variable.token, variable.when,
                      concat("the shader gives '", written_name(variable.link_name()), "' ", nouns[index], ' ',
                             written.number, ", and [", owned_names[index], "] gives it ", *own));
    }
    const Cond live =
        (table == Owned::outputs ? variable.when : variable.when & variable.reached) - variable.superseded;
    const Fact<Value> sizes = is_port ? weigh(*variable.type, live, linking.numbers, std::mem_fn(&BuiltinType::columns))
                                      : Fact<Value>(live, element_count(*variable.type, linking.numbers));
    const std::int64_t first = own.value_or(written.number);
    for (const auto& [when, size] : sizes)
        claims.push_back(
            {stage, &variable, *table, own.has_value(), when, first, first + (size.known() ? size.number : 1)});
}

void check_attribute(const Linking& linking, const Claim& claim) {
    const std::optional<std::int64_t> stated =
        linking.space.settings().limits[static_cast<std::size_t>(Resource::attributes)];
    for (const auto& [when, version] : Linking::newest_version(linking.stages).within(claim.live)) {
        const std::int64_t limit = stated.value_or(guaranteed(Resource::attributes, version, Stage::vertex));
        Fault* fault = linking.fault(
            LinkRule::own_numbers, claim.stage, claim.variable->token, claim.end > limit ? when : Cond::never(),
            concat("'", claim.name(), "' takes attribute location ", claim.end - 1, ", and there may be only ", limit,
                   "; set [limits] attributes to what your devices have"));
        if (fault != nullptr && !stated) fault->diagnostic.severity = Severity::warning;
    }
}

}  // namespace

std::optional<Owned> table_of(const Variable& variable, Stage stage) {
    if (variable.is_builtin()) return {};
    if (variable.storage == Storage::in && stage == Stage::vertex) return Owned::attributes;
    if (variable.storage == Storage::out && stage == Stage::fragment) return Owned::outputs;
    if (variable.storage != Storage::uniform && variable.storage != Storage::buffer) return {};
    if (variable.is_block()) return Owned::blocks;
    return variable.type->builtin.scalar == Scalar::sampler ? std::optional(Owned::samplers) : std::nullopt;
}

std::optional<std::int64_t> own_number(const Variable& variable, const StageText& text, const Settings& settings) {
    const std::optional<Owned> table = table_of(variable, text.stage);
    return table ? text.own_number(*table, written_name(variable.link_name()), settings) : std::nullopt;
}

void check_own_numbers(const Linking& linking) {
    std::vector<Claim> claims;
    for (std::size_t stage = 0; stage < linking.stages.size(); ++stage) {
        for (const Variable* variable : linking.interface(stage)) add_claims(linking, stage, *variable, claims);
    }
    for (const Claim& later : claims) {
        if (!later.is_own) continue;
        if (later.table == Owned::attributes) check_attribute(linking, later);
        for (const Claim& other : claims) {
            const bool overlaps = other.table == later.table && other.variable->storage == later.variable->storage &&
                                  other.first < later.end && later.first < other.end;
            if (!overlaps || (other.is_own && &other >= &later) || other.name() == later.name()) continue;
            linking.fault(LinkRule::own_numbers, later.stage, later.variable->token, later.live & other.live,
                          concat("'", later.name(), "' and '", other.name(), "' are both in use, and both have ",
                                 later.noun(), ' ', std::max(later.first, other.first)),
                          Linking::Other{other.stage, other.variable->token});
        }
    }
}

}  // namespace shv::tool
