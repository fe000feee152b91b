#include "assign/assign.hpp"

#include <set>

#include "condition/queries.hpp"
#include "link/resources.hpp"
#include "preprocess/branch_effects.hpp"

namespace shv::tool {
namespace {

/// The numbers that stay the same in all variants are kept below these.
std::int64_t limit_of(Numbering numbering, Version version, const DeviceLimits& limits) {
    const auto stated = [&](Resource resource) { return limits[static_cast<std::size_t>(resource)]; };
    const auto available = [&](Resource resource) {
        return stated(resource).value_or(Dialect{version}.guaranteed(resource, Stage::fragment));
    };
    switch (numbering) {
        case Numbering::location: return 1024;
        case Numbering::texture_unit:
            // OpenGL 2.1 promises only two units, but every desktop driver that runs GLSL has sixteen.
            return stated(Resource::combined_samplers)
                .value_or(std::max({available(Resource::combined_samplers), available(Resource::samplers),
                                    std::int64_t{version.es ? 0 : 16}}));
        case Numbering::image_unit:
        case Numbering::storage_block: return version.es ? 4 : 8;
        case Numbering::uniform_block: return version.es ? 24 : 36;
        case Numbering::attribute: return available(Resource::attributes);
        case Numbering::output: return 0;  // they must be packed from 0 in each variant, or draw buffers go unused
    }
    return 0;
}

}  // namespace

Assignments::Assignments(std::span<const Module> stages, const Numbers& numbers, const Settings& settings) {
    std::vector<const Variable*> effect_bits;
    for (const Module& stage : stages) {
        for (const Variable* variable : stage.model.interface) {
            if (variable->is_builtin()) continue;
            if (effect_bit_of(variable->link_name())) {
                effect_bits.push_back(variable);
                continue;
            }
            const auto request = [&](std::optional<Numbering> numbering) {
                if (!numbering) return;
                const Fact<Value> sizes =
                    slots_of(*variable, *numbering, variable->when - variable->superseded, numbers);
                if (sizes.where([](Value n) { return n.known() && n.number > std::int64_t{limits::interface_entries}; })
                        .possible()) {
                    throw Fatal(stage.text.error(
                        variable->token,
                        LimitExceeded("this needs too many locations", limits::interface_entries).what()));
                }
                add(*numbering, *variable, sizes, stated_number(stage, *variable, *numbering, numbers, settings));
            };
            const std::optional<Numbering> locations = location_numbering(*variable, stage.text.stage);
            if (variable->sized_by_use && locations == Numbering::location) keep_free(Numbering::location, 0);
            request(locations);
            if (locations != Numbering::location) {
                request(binding_numbering(*variable));
            } else {
                request(Numbering::texture_unit);
                request(Numbering::image_unit);
            }
        }
    }
    // These come last, so that all else is at the same place in a program's uber form.
    for (const Variable* variable : effect_bits)
        add(Numbering::location, *variable, {variable->when, Value::of(1)}, {});
    for (auto& [numbering, requests] : in_text_order_) {
        // Compatibility profiles draw nothing unless attribute 0 is in use.
        if (numbering == Numbering::attribute) {
            std::stable_partition(requests.begin(), requests.end(),
                                  [](const Request* request) { return !(!request->size.domain()).possible(); });
        }
        std::int64_t limit = std::numeric_limits<std::int32_t>::max();
        for (const auto& version : stages.back().text.version)
            limit = std::min(limit, limit_of(numbering, version.value, settings.limits));
        keep_engines_free(numbering, settings, limit);
        allocate(requests, limit);
    }
}

void Assignments::keep_free(Numbering numbering, std::int64_t number) {
    in_text_order_[numbering].push_back(
        &kept_free_.emplace_back(Request{{Cond::always(), 1}, {Cond::always(), number}}));
}

/// The engine binds its own things whether or not this program has them, so others avoid those numbers if they can.
void Assignments::keep_engines_free(Numbering numbering, const Settings& settings, std::int64_t limit) {
    static const std::map<Numbering, Owned> tables{{Numbering::attribute, Owned::attributes},
                                                   {Numbering::texture_unit, Owned::samplers},
                                                   {Numbering::uniform_block, Owned::blocks}};
    if (!tables.contains(numbering)) return;
    std::set<std::int64_t> numbers;
    for (const auto& entry : settings.numbers(tables.at(numbering))) numbers.insert(entry.second);
    std::int64_t wanted = std::ssize(numbers);
    for (const Request* request : in_text_order_[numbering]) {
        if (request->start.empty() && !request->size.empty())
            wanted += std::ranges::max(request->size, {}, &Case<std::int64_t>::value).value;
    }
    if (wanted > limit) return;
    for (const std::int64_t number : numbers) keep_free(numbering, number);
}

void Assignments::add(Numbering numbering, const Variable& variable, const Fact<Value>& size,
                      const Fact<std::int64_t>& stated) {
    for (const auto& [when, count] : size) {
        if (!count.known() || count.number <= 0) continue;
        const auto [entry, is_new] = requests_.try_emplace({numbering, variable.link_name()});
        Request& request = entry->second;
        if (is_new) in_text_order_[numbering].push_back(&request);
        const Cond masks = on_some_driver(when);
        request.size.add(masks - request.size.domain(), 0);
        request.size.update(masks, [most = count.number](std::int64_t old) { return std::max(old, most); });
        for (const auto& [here, number] : stated.within(when)) request.start.set(on_some_driver(here), number);
    }
}

const Fact<std::int64_t>& Assignments::of(Numbering numbering, const Variable& variable) const {
    static const Fact<std::int64_t> nothing;
    const auto found = requests_.find({numbering, variable.link_name()});
    return found == requests_.end() ? nothing : found->second.start;
}

}  // namespace shv::tool
