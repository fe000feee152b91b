#include "check/link/stated_numbers.hpp"

#include "front/analysis/overlaps.hpp"

namespace shv::tool {
namespace {

constexpr std::array<std::string_view, 7> nouns{"location", "texture unit",       "image unit",     "binding",
                                                "binding",  "attribute location", "output location"};

std::string_view noun_of(Numbering numbering) { return nouns[static_cast<std::size_t>(numbering)]; }

bool is_binding(Numbering numbering) { return numbering > Numbering::location && numbering < Numbering::attribute; }

/// Where a number comes from. Compilers check only those that are still in the text.
enum class Source : std::uint8_t { text, lifted, project };

struct Stated {
    std::int64_t number;
    Source source;
    auto operator<=>(const Stated&) const = default;
};

Value written_number(const Variable& variable, Numbering numbering, const Numbers& numbers) {
    return numbers(is_binding(numbering) ? variable.layout->binding : variable.layout->location);
}

Fact<Stated> find_stated(const Module& stage, const Variable& variable, Numbering numbering, const Numbers& numbers,
                         const Settings& settings) {
    Fact<Stated> stated;
    if (const Value written = written_number(variable, numbering, numbers); written.known() && written.number >= 0)
        stated.add(variable.when, {written.number, Source::text});
    const std::string_view name = stage.text.written_name(variable.link_name());
    const std::optional<Owned> table = table_of(numbering);
    if (table && (!is_binding(numbering) || binding_numbering(variable) == numbering)) {
        if (const auto listed = settings.numbers(*table).find(name); listed != settings.numbers(*table).end())
            stated.set(variable.when, {listed->second, Source::project});
    }
    const auto lifted = stage.text.lifted_numbers.find({variable.storage == Storage::out, is_binding(numbering), name});
    if (lifted == stage.text.lifted_numbers.end()) return stated;
    for (const auto& [when, number] : lifted->second.within(variable.when)) stated.set(when, {number, Source::lifted});
    return stated;
}

struct StatedClaim : Claim {
    Source source;
};

class Checker {
public:
    Checker(const Linking& linking, Numbering numbering) : linking_(linking), numbering_(numbering) {}

    void add(std::size_t stage, const Variable& variable) {
        const Value written = written_number(variable, numbering_, linking_.numbers);
        for (const auto& [when, stated] :
             find_stated(linking_.stages[stage], variable, numbering_, linking_.numbers, linking_.space.settings())) {
            if (stated.source == Source::project && written.known() && written.number != stated.number) {
                linking_.fault(
                    LinkRule::own_numbers, stage, variable.token, when,
                    concat("the shader gives '", name_of(stage, variable), "' ", noun_of(numbering_), ' ',
                           written.number, ", and [", owned_names[static_cast<std::size_t>(*table_of(numbering_))],
                           "] gives it ", stated.number));
            }
            for (const auto& [here, size] :
                 slots_of(variable, numbering_, when - variable.superseded, linking_.numbers))
                add({{stage, &variable, here, stated.number, stated.number + (size.known() ? size.number : 1)},
                     stated.source});
        }
    }

    void check_overlaps() const {
        for_each_overlap(claims_, [&](const StatedClaim& a, const StatedClaim& b, Cond both) { overlap(a, b, both); });
    }

private:
    [[nodiscard]] std::string_view name_of(std::size_t stage, const Variable& variable) const {
        return linking_.stages[stage].text.written_name(variable.link_name());
    }

    void fault(LinkRule rule, const Claim& earlier, const Claim& later, Cond when, std::string_view message) const {
        linking_.fault(rule, later.stage, later.variable->token, when,
                       concat("'", name_of(later.stage, *later.variable), "' ", message),
                       Linking::Other{earlier.stage, earlier.variable->token});
    }

    void add(const StatedClaim& claim) {
        if (numbering_ == Numbering::attribute && claim.source != Source::text)
            report_attribute_past_limit(linking_, claim.stage, *claim.variable, claim.when, claim.end);
        for (std::size_t i = 0; claim.source == Source::lifted && i < claims_.size(); ++i) {
            const Claim& other = claims_[i];
            if (other.stage != claim.stage && other.first != claim.first &&
                other.variable->link_name() == claim.variable->link_name())
                fault(LinkRule::own_numbers, other, claim, other.when & claim.when,
                      concat("has ", noun_of(numbering_), ' ', claim.first, " here but ", other.first,
                             " in another stage"));
        }
        claims_.push_back(claim);
    }

    void overlap(const StatedClaim& a, const StatedClaim& b, Cond both) const {
        const std::string_view other = name_of(a.stage, *a.variable);
        const std::int64_t at = std::max(a.first, b.first);
        const Source source = std::max(a.source, b.source);
        const Cond in_use = numbering_ == Numbering::output ? both : both & a.variable->reached & b.variable->reached;
        if (numbering_ == Numbering::location) {
            fault(LinkRule::uniform_locations, a, b, both, concat("overlaps '", other, "' at location ", at));
        } else if (source == Source::project || (source == Source::lifted && !is_binding(numbering_))) {
            fault(LinkRule::own_numbers, a, b, in_use,
                  concat("and '", other, "' are both in use, and both have ", noun_of(numbering_), ' ', at));
        } else if (numbering_ == Numbering::texture_unit && a.variable->type->name != b.variable->type->name) {
            // This links, but then every draw fails.
            fault(LinkRule::sampler_units, a, b, in_use,
                  concat("shares texture unit ", at, " with '", other, "', which is another type of sampler"));
        }
    }

    const Linking& linking_;
    Numbering numbering_;
    std::vector<StatedClaim> claims_;
};

}  // namespace

std::optional<Numbering> location_numbering(const Variable& variable, Stage stage) {
    if (variable.storage == Storage::in && stage == Stage::vertex) return Numbering::attribute;
    if (variable.storage == Storage::out && stage == Stage::fragment) return Numbering::output;
    if (variable.storage == Storage::uniform && !variable.is_block()) return Numbering::location;
    return {};
}

std::optional<Numbering> binding_numbering(const Variable& variable) {
    if (variable.storage == Storage::buffer) return Numbering::storage_block;
    if (variable.storage != Storage::uniform) return {};
    if (variable.is_block()) return Numbering::uniform_block;
    if (variable.type->builtin.scalar == Scalar::sampler) return Numbering::texture_unit;
    return variable.type->builtin.scalar == Scalar::image ? std::optional(Numbering::image_unit) : std::nullopt;
}

std::optional<Owned> table_of(Numbering numbering) {
    switch (numbering) {
        case Numbering::attribute: return Owned::attributes;
        case Numbering::output: return Owned::outputs;
        case Numbering::texture_unit: return Owned::samplers;
        case Numbering::uniform_block:
        case Numbering::storage_block: return Owned::blocks;
        default: return {};
    }
}

Fact<Value> slots_of(const Variable& variable, Numbering numbering, Cond when, const Numbers& numbers) {
    if (numbering == Numbering::uniform_block || numbering == Numbering::storage_block)
        return {when, element_count(*variable.type, numbers)};
    return weigh(*variable.type, when, numbers, [&](const BuiltinType& leaf) -> std::int64_t {
        switch (numbering) {
            case Numbering::texture_unit: return leaf.scalar == Scalar::sampler ? 1 : 0;
            case Numbering::image_unit: return leaf.scalar == Scalar::image ? 1 : 0;
            case Numbering::attribute: return leaf.columns;
            case Numbering::output: return varying_locations(leaf);
            default: return uniform_locations(leaf);
        }
    });
}

Fact<std::int64_t> stated_number(const Module& stage, const Variable& variable, Numbering numbering,
                                 const Numbers& numbers, const Settings& settings) {
    return find_stated(stage, variable, numbering, numbers, settings).map(std::mem_fn(&Stated::number));
}

void check_stated_numbers(const Linking& linking) {
    std::map<Numbering, Checker, std::greater<>> checkers;
    for (std::size_t stage = 0; stage < linking.stages.size(); ++stage) {
        for (const Variable* variable : linking.interface(stage)) {
            // The two outputs of dual-source blending share a location.
            if (variable->is_builtin() || variable->layout->index.present()) continue;
            for (const auto numbering :
                 {location_numbering(*variable, linking.stages[stage].text.stage), binding_numbering(*variable)}) {
                if (numbering)
                    checkers.try_emplace(*numbering, linking, *numbering).first->second.add(stage, *variable);
            }
        }
    }
    for (const auto& [numbering, checker] : checkers) checker.check_overlaps();
}

void report_attribute_past_limit(const Linking& linking, std::size_t stage, const Variable& attribute, Cond when,
                                 std::int64_t end) {
    const std::optional<std::int64_t> stated =
        linking.space.settings().limits[static_cast<std::size_t>(Resource::attributes)];
    for (const auto& [here, version] : Linking::newest_version(linking.stages).within(when & attribute.reached)) {
        const std::int64_t limit = stated.value_or(Dialect{version}.guaranteed(Resource::attributes, Stage::vertex));
        if (end <= limit) continue;
        Fault* fault = linking.fault(
            LinkRule::own_numbers, stage, attribute.token, here,
            concat("'", linking.stages[stage].text.written_name(attribute.link_name()), "' takes attribute location ",
                   end - 1, ", and there may be only ", limit, "; set [limits] attributes to what your devices have"));
        if (fault != nullptr && !stated) fault->diagnostic.severity = Severity::warning;
    }
}

}  // namespace shv::tool
