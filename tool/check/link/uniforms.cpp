// The uniforms of all stages share one set of names.
#include <map>

#include "check/link/linking.hpp"
#include "front/analysis/lists.hpp"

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

}  // namespace

void check_uniforms(const Linking& linking) {
    std::map<std::string_view, std::vector<Global>> by_name;
    const auto add = [&](const Global& global) {
        std::vector<Global>& namesakes = by_name[global.variable->name->text];
        for (const Global& earlier : namesakes) compare_namesakes(linking, earlier, global);
        namesakes.push_back(global);
    };
    for (std::size_t stage = 0; stage < linking.stages.size(); ++stage) {
        for (const Variable* variable : linking.interface(stage)) {
            if (variable->storage != Storage::uniform && variable->storage != Storage::buffer) continue;
            if (!variable->is_block()) {
                add({stage, variable, nullptr, variable->when});
            } else if (variable->name == nullptr) {
                for (const Variable* member : variable->type->aggregate->members)
                    add({stage, member, variable, member->when & variable->when});
            }
        }
    }
}

}  // namespace shv::tool
