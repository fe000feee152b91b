// The uniforms of all stages share one set of names, locations and units.
#include <map>

#include "analysis/lists.hpp"
#include "link/linking.hpp"

namespace shv::tool {
namespace {

/// A loose uniform, or a member of a block without an instance name.
struct Global {
    std::size_t stage;
    const Variable* variable;
    const Variable* block;
    Cond when;
};

std::string home_of(const Global& global) {
    return global.block == nullptr ? "outside any block" : concat("in block ", global.block->link_name());
}

void fault(const Linking& linking, LinkRule rule, const Global& earlier, const Global& later, Cond when,
           const std::string& message) {
    linking.fault(rule, later.stage, later.variable->token, when,
                  concat("'", later.variable->name->text, "' ", message),
                  Linking::Other{earlier.stage, earlier.variable->token});
}

bool states_precision(const Variable& variable) {
    return std::ranges::any_of(variable.specifier().qualifiers,
                               [](const Name* word) { return is_precision(word->text); });
}

void compare_member_precisions(const Linking& linking, const Global& earlier, const Global& later, Cond both) {
    if (earlier.variable->type->aggregate == nullptr || later.variable->type->aggregate == nullptr) return;
    const std::vector<Variable*>& left = earlier.variable->type->aggregate->members;
    const std::vector<Variable*>& right = later.variable->type->aggregate->members;
    for (const Pairing& pair : pair_up(presence(left), presence(right), both).pairs) {
        const Global a{earlier.stage, left[pair.left], nullptr, pair.when};
        const Global b{later.stage, right[pair.right], nullptr, pair.when};
        const bool differ = a.variable->precision != b.variable->precision;
        const bool differ_as_written =
            states_precision(*a.variable) != states_precision(*b.variable) || (differ && states_precision(*a.variable));
        const Cond matters = linking.where_version([&](Version v) { return v.es ? differ : differ_as_written; });
        fault(linking, LinkRule::member_precision, a, b, pair.when & matters, "has different precisions in two stages");
        compare_member_precisions(linking, a, b, pair.when);
    }
}

void compare_namesakes(const Linking& linking, const Global& earlier, const Global& later) {
    const Cond both = earlier.when & later.when;
    if (earlier.stage == later.stage || !both.possible()) return;
    if (home_of(earlier) != home_of(later)) {
        fault(linking, LinkRule::uniform_names, earlier, later, both,
              concat("is ", home_of(later), " here but ", home_of(earlier), " in another stage"));
    } else if (later.block == nullptr) {
        const std::string here = spell_type(*later.variable->type, linking.numbers);
        const std::string there = spell_type(*earlier.variable->type, linking.numbers);
        if ((earlier.variable->sized_by_use || later.variable->sized_by_use) && here != there) {
            fault(linking, LinkRule::implicit_sizes, earlier, later,
                  both - earlier.variable->superseded - later.variable->superseded,
                  concat("comes out as ", here, " here but as ", there, " in another stage; give it a size"));
        }
        compare_member_precisions(linking, earlier, later, both);
    }
}

/// A range of locations or units that the author chose.
struct Claim {
    Global owner;
    std::int64_t begin;
    std::int64_t end;
};

template <class Clash>
void find_overlaps(std::vector<Claim> claims, const Clash& clash) {
    std::ranges::stable_sort(claims, {}, &Claim::begin);
    for (std::size_t i = 0; i < claims.size(); ++i) {
        for (std::size_t j = i + 1; j < claims.size() && claims[j].begin < claims[i].end; ++j) {
            const Global& a = claims[i].owner;
            const Global& b = claims[j].owner;
            if (a.variable->name == b.variable->name) continue;
            const bool in_order = std::pair(a.stage, a.variable->token) < std::pair(b.stage, b.variable->token);
            clash(in_order ? a : b, in_order ? b : a, claims[j].begin);
        }
    }
}

void add_claims(const Linking& linking, const Global& global, Value start, std::vector<Claim>& claims) {
    start = linking.numbers(start);
    if (!start.known()) return;
    for (const auto& [when, count] : weigh(*global.variable->type, global.when, linking.numbers, uniform_locations)) {
        if (count.known())
            claims.push_back(
                {{global.stage, global.variable, nullptr, when}, start.number, start.number + count.number});
    }
}

}  // namespace

void check_uniforms(const Linking& linking) {
    std::map<std::string_view, std::vector<Global>> by_name;
    const auto add = [&](const Global& global) {
        std::vector<Global>& namesakes = by_name[global.variable->name->text];
        for (const Global& earlier : namesakes) compare_namesakes(linking, earlier, global);
        namesakes.push_back(global);
    };
    std::vector<Claim> locations;
    std::vector<Claim> units;
    for (std::size_t stage = 0; stage < linking.stages.size(); ++stage) {
        for (const Variable* variable : linking.interface(stage)) {
            if (variable->storage != Storage::uniform && variable->storage != Storage::buffer) continue;
            if (!variable->is_block()) {
                const Global global{stage, variable, nullptr, variable->when};
                add(global);
                add_claims(linking, global, variable->layout->location, locations);
                if (variable->type->builtin.scalar == Scalar::sampler)
                    add_claims(linking, global, variable->layout->binding, units);
            } else if (variable->name == nullptr) {
                for (const Variable* member : variable->type->aggregate->members)
                    add({stage, member, variable, member->when & variable->when});
            }
        }
    }
    find_overlaps(std::move(locations), [&](const Global& a, const Global& b, std::int64_t at) {
        fault(linking, LinkRule::uniform_locations, a, b, a.when & b.when,
              concat("overlaps '", a.variable->name->text, "' at location ", at));
    });
    // This links, but then every draw fails.
    find_overlaps(std::move(units), [&](const Global& a, const Global& b, std::int64_t at) {
        if (a.variable->type->name == b.variable->type->name) return;
        fault(linking, LinkRule::sampler_units, a, b, a.when & b.when & a.variable->reached & b.variable->reached,
              concat("shares texture unit ", at, " with '", a.variable->name->text,
                     "', which is another type of sampler"));
    });
}

}  // namespace shv::tool
