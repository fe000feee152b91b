#include "check/link/resources.hpp"

#include <map>

#include "base/condition/queries.hpp"
#include "project/describe.hpp"

namespace shv::tool {
namespace {

struct Share {
    Cond when;
    std::int64_t amount;
    std::size_t stage;
    std::uint32_t token;
};

/// Shares with the same condition as one.
Shares merged(const std::vector<Share>& shares) {
    Shares result;
    std::map<Cond, std::size_t> positions;
    for (const Share& share : shares) {
        const auto [known, is_new] = positions.try_emplace(share.when, result.size());
        if (is_new) result.push_back({share.when, 0});
        result[known->second].value += share.amount;
    }
    return result;
}

std::string sum_formula(const Shares& shares, std::int64_t limit, Cond within, const EffectSpace& space) {
    std::vector<std::string> terms;
    const auto term = [&](Cond cond) {
        const std::string text = describe(cond, space).text;
        return is_identifier(text) ? text : concat("(", text, ")");
    };
    for (const auto& [when, amount] : shares) {
        if (when == Cond::always()) {
            limit -= amount;
        } else {
            terms.push_back(concat(amount == 1 ? "" : concat(amount, " * "), term(when)));
        }
    }
    return concat(within == Cond::always() ? "" : term(within) + " && ", join(terms, " + "), " > ", limit);
}

class Counter {
public:
    explicit Counter(const Linking& linking) : linking_(linking), versions_(Linking::newest_version(linking.stages)) {}

    void count_stage(std::size_t index) {
        const Stage stage = linking_.stages[index].text.stage;
        std::map<Resource, std::vector<Share>> shares;
        for (const Variable* variable : linking_.interface(index)) {
            const Cond live = (variable->when & variable->reached) - variable->superseded;
            if (!live.possible() || variable->is_builtin()) continue;
            const auto add = [&](Resource resource, const LeafWeight& weight, std::size_t first_size = 0) {
                for (const auto& [when, amount] : weigh(*variable->type, live, linking_.numbers, weight, first_size)) {
                    if (amount.known() && amount.number > 0)
                        shares[resource].push_back({when, amount.number, index, variable->token});
                }
            };
            const auto components = [](const BuiltinType& t) {
                return t.is_opaque() ? 0 : t.rows * t.columns * (t.bytes == 8 ? 2 : 1);
            };
            if (variable->storage == Storage::in && stage == Stage::vertex) {
                add(Resource::attributes, varying_locations);
            } else if (variable->storage == Storage::in) {
                add(Resource::varyings, components, stage == Stage::fragment ? 0 : 1);
            } else if (variable->storage == Storage::uniform && !variable->is_block()) {
                add(Resource::samplers, [](const BuiltinType& t) { return t.scalar == Scalar::sampler; });
                add(Resource::uniforms, components);
            } else if (variable->storage == Storage::uniform) {
                shares[Resource::blocks].push_back(
                    {live, element_count(*variable->type, linking_.numbers).number, index, variable->token});
                check_block_size(index, *variable, live);
            }
        }
        for (const auto& [resource, list] : shares)
            check(resource, list, stage, concat("the ", pack::name_of(stage), " stage"));
        const std::vector<Share>& samplers = shares[Resource::samplers];
        if (!samplers.empty()) ++sampling_stages_;
        all_samplers_.insert(all_samplers_.end(), samplers.begin(), samplers.end());
    }

    void count_program() {
        if (sampling_stages_ > 1 || limit_of(Resource::combined_samplers)) {
            check(Resource::combined_samplers, all_samplers_, Stage::fragment, "the program");
        }
    }

    std::vector<Usage> usages;

private:
    void note(std::string what, Resource resource, Stage stage, std::int64_t scale, Shares shares) {
        const std::int64_t limit =
            limit_of(resource).value_or(Dialect{versions_.front().value}.guaranteed(resource, stage));
        usages.push_back({std::move(what), std::min(limit, std::int64_t{1} << 29) * scale,
                          limit_of(resource).has_value(), std::move(shares)});
    }

    [[nodiscard]] const std::optional<std::int64_t>& limit_of(Resource resource) const {
        return linking_.space.settings().limits[static_cast<std::size_t>(resource)];
    }

    void check_block_size(std::size_t index, const Variable& block, Cond live) {
        const BlockLayout layout(*block.layout, linking_.numbers);
        const std::int64_t limit =
            limit_of(Resource::block_size).value_or(Dialect().guaranteed(Resource::block_size, {}));
        const Fact<std::int64_t> sizes =
            layout.members(*block.type->aggregate, block.layout->order, live).extent.map([](const Extent& extent) {
                return extent.size.known() ? extent.size.number : 0;
            });
        const Cond over = sizes.where([&](std::int64_t size) { return size > limit; });
        if (const std::string what = concat("bytes in block ", block.link_name());
            std::ranges::count(usages, what, &Usage::what) == 0)
            note(what, Resource::block_size, {}, 1, {sizes.begin(), sizes.end()});
        report(Resource::block_size, {over, 0, index, block.token}, limit, concat("block ", block.link_name()),
               versions_.front().value);
    }

    void check(Resource resource, const std::vector<Share>& list, Stage stage, const std::string& user) {
        const std::int64_t scale = resource == Resource::varyings || resource == Resource::uniforms ? 4 : 1;
        const Shares shares = merged(list);
        if (!shares.empty()) {
            constexpr std::array<std::string_view, resource_names.size()> counted{
                "samplers", "samplers", "input components", "attributes", "uniform components", "uniform blocks"};
            note(concat(counted[static_cast<std::size_t>(resource)], " in ", user), resource, stage, scale, shares);
        }
        for (const auto& [when, version] : versions_) {
            const std::int64_t limit = std::min(
                limit_of(resource).value_or(Dialect{version}.guaranteed(resource, stage)), std::int64_t{1} << 40);
            const Cond over = exceeds(shares, limit * scale, when);
            if (!over.possible()) continue;
            const auto last =
                std::find_if(list.rbegin(), list.rend(), [&](const Share& share) { return share.when.meets(over); });
            Fault* fault = report(resource, {over, 0, last->stage, last->token}, limit, user, version);
            const bool masks_only =
                std::ranges::all_of(shares, [](const auto& s) { return on_some_driver(s.when) == s.when; });
            if (fault != nullptr && fault->when == over && masks_only && on_some_driver(when) == when) {
                fault->formula = [shares, most = limit * scale, within = when, &space = linking_.space] {
                    return sum_formula(shares, most, within, space);
                };
            }
        }
    }

    Fault* report(Resource resource, const Share& excess, std::int64_t limit, const std::string& user,
                  Version version) {
        constexpr std::array<std::string_view, resource_names.size()> nouns{
            "samplers", "samplers", "vec4s of varyings", "attributes", "vec4s of uniforms", "uniform blocks", "bytes"};
        const auto index = static_cast<std::size_t>(resource);
        const std::string source = limit_of(resource)
                                       ? concat("the most that [limits] ", resource_names[index], " allows")
                                       : concat("the most that GLSL ", version.name(), " guarantees; set [limits] ",
                                                resource_names[index], " to what your devices have");
        Fault* fault = linking_.fault(LinkRule::limits, excess.stage, excess.token, excess.when,
                                      concat(user, " uses more than ", with_commas(static_cast<std::uint64_t>(limit)),
                                             ' ', nouns[index], ", ", source));
        if (fault != nullptr && !limit_of(resource)) fault->diagnostic.severity = Severity::warning;
        return fault;
    }

    const Linking& linking_;
    Fact<Version> versions_;
    std::vector<Share> all_samplers_;
    int sampling_stages_ = 0;
};

}  // namespace

// Goes through the shares, keeping the amounts of room that may be left and whose outcome is still open. Then it builds
// the condition for each, backwards. In the order of the diagram's variables, each takes about one node.
Cond exceeds(Shares shares, std::int64_t limit, Cond within) {
    const auto order = [](const auto& share) {
        return share.when.is_constant() ? variable_count + 1 : Diagrams::level(share.when);
    };
    std::ranges::stable_sort(shares, std::greater(), order);
    std::vector<std::int64_t> to_come(shares.size() + 1);
    for (std::size_t step = shares.size(); step-- > 0;) to_come[step] = to_come[step + 1] + shares[step].value;

    std::vector<std::map<std::int64_t, Cond>> over(shares.size() + 1);
    std::size_t states = 0;
    const auto keep_if_open = [&](std::size_t step, std::int64_t room) {
        if (room >= 0 && room < to_come[step]) over[step][room];
        if (++states > limits::diagram_nodes)
            throw LimitExceeded("the uses of a resource add up in too many ways", limits::diagram_nodes);
    };
    keep_if_open(0, limit);
    for (std::size_t step = 0; step < shares.size(); ++step) {
        for (const auto& entry : over[step]) {
            if (shares[step].when != Cond::always()) keep_if_open(step + 1, entry.first);
            keep_if_open(step + 1, entry.first - shares[step].value);
        }
    }
    const auto outcome = [&](std::size_t step, std::int64_t room) {
        const auto open = over[step].find(room);
        return open != over[step].end() ? open->second : room < 0 ? Cond::always() : Cond::never();
    };
    for (std::size_t step = shares.size(); step-- > 0;) {
        const auto& [when, amount] = shares[step];
        for (auto& [room, result] : over[step])
            result = (when & outcome(step + 1, room - amount)) | (outcome(step + 1, room) - when);
    }
    return outcome(0, limit) & within;
}

std::vector<Usage> check_resources(const Linking& linking) {
    Counter counter(linking);
    for (std::size_t stage = 0; stage < linking.stages.size(); ++stage) counter.count_stage(stage);
    counter.count_program();
    return std::move(counter.usages);
}

}  // namespace shv::tool
