// What one stage reads against what the stage before it writes.
#include <map>

#include "check/link/linking.hpp"
#include "front/analysis/lists.hpp"

namespace shv::tool {
namespace {

std::string_view interpolation(const Variable& variable, bool es) {
    for (const std::string_view word : {"flat", "noperspective", "smooth"}) {
        if (variable.specifier().has(word)) return word;
    }
    return es ? "smooth" : "unqualified";
}

class Boundary {
public:
    Boundary(const Linking& linking, std::size_t consumer)
        : linking_(linking),
          producer_(consumer - 1),
          consumer_(consumer),
          invariant_all_(linking.stages[producer_].text.makes_all_invariant()) {
        for (const Variable* output : linking.interface(producer_)) {
            if (output->storage != Storage::out) continue;
            by_name_.emplace(output->link_name(), output);
            if (output->layout->location.present()) located_.push_back(output);
            if (!output->is_block() || output->name != nullptr) continue;
            for (const Variable* member : output->type->aggregate->members)
                loose_members_[member->name->text] |= member->when & output->when;
        }
    }

    void check(const Variable& input) {
        Cond produced = input.is_block() ? Cond::never() : loose_members_[input.link_name()];
        const bool is_located = input.layout->location.present();
        const auto [first, last] = by_name_.equal_range(input.link_name());
        for (auto at = first; at != last; ++at) {
            const Variable& output = *at->second;
            // A location on either side replaces matching by name.
            const bool by_name = output.is_block() == input.is_block() && !is_located &&
                                 (input.is_block() || !output.layout->location.present());
            if (by_name) produced |= compare(output, input);
        }
        for (const Variable* output : located_) {
            if (is_located) produced |= compare_locations(*output, input);
        }
        if (input.is_block() && !is_located) produced |= members_with_locations(input);

        // Some drivers forgive a read in a function that is never called, and older versions let them.
        const Cond strict = linking_.where_version([](Version v) { return v.at_least(420, 100); });
        const Cond read = input.reached | (input.is_block() ? input.used : input.used & strict);
        const std::string_view producer = pack::name_of(linking_.stages[producer_].text.stage);
        linking_.fault(LinkRule::unproduced_input, consumer_, input.token, read - produced,
                       concat("'", input.link_name(), "' is read, but the ", producer, " stage has no such output",
                              is_located || first != last ? " at the same location" : ""));
    }

private:
    /// Stages that see whole primitives have an array with one element for each vertex.
    [[nodiscard]] std::size_t vertex_dimensions(const Variable& variable, std::size_t index) const {
        const Stage stage = linking_.stages[index].text.stage;
        const bool arrayed =
            stage == Stage::tess_control || (variable.storage == Storage::in && stage != Stage::fragment);
        return arrayed && variable.type->is_array() && !variable.specifier().has("patch") ? 1 : 0;
    }

    void fault(LinkRule rule, const Variable& output, const Variable& input, Cond when,
               const std::string& message) const {
        linking_.fault(rule, consumer_, input.token, when,
                       concat("'", input.name != nullptr ? input.name->text : input.link_name(), "' ", message),
                       Linking::Other{producer_, output.token});
    }

    /// Such a block is matched member by member, by location.
    [[nodiscard]] static Cond members_with_locations(const Variable& block) {
        Cond when;
        for (const Variable* member : block.type->aggregate->members) {
            if (member->layout->location.present()) when |= member->when;
        }
        return when;
    }

    Cond compare_locations(const Variable& output, const Variable& input) {
        const Cond both = output.when & input.when;
        const Value start = linking_.numbers(output.layout->location);
        const Value wanted = linking_.numbers(input.layout->location);
        const bool same_component =
            linking_.numbers(output.layout->component).number == linking_.numbers(input.layout->component).number;
        if (!both.possible() || !start.known() || !wanted.known() || !same_component) return Cond::never();
        if (start != wanted) {
            const Fact<Value> slots =
                weigh(*output.type, both, linking_.numbers, varying_locations, vertex_dimensions(output, producer_));
            const Cond inside = slots.where(
                [&](Value n) { return start.number < wanted.number && wanted.number < start.number + n.number; });
            fault(LinkRule::varying_locations, output, input, inside,
                  concat("has a location in the middle of output '", output.link_name(), "'"));
            return inside;
        }
        const std::string written = spell_type(*output.type, linking_.numbers, vertex_dimensions(output, producer_));
        const std::string read = spell_type(*input.type, linking_.numbers, vertex_dimensions(input, consumer_));
        if (written != read && (output.type->aggregate == nullptr || input.type->aggregate == nullptr) &&
            !output.is_block() && !input.is_block()) {
            fault(LinkRule::varying_locations, output, input, both,
                  concat("is a ", read, ", but the output at its location is a ", written));
        }
        return compare(output, input);
    }

    void compare_interpolation(const Variable& output, const Variable& input, Cond both) const {
        for (const bool es : {false, true}) {
            if (interpolation(output, es) == interpolation(input, es)) continue;
            const Cond must_match = linking_.where_version([&](Version v) { return v.es == es && v.number < 440; });
            fault(LinkRule::interpolation, output, input, both & must_match,
                  concat("is ", interpolation(input, es), " here but ", interpolation(output, es), " as an output"));
        }
    }

    Cond compare(const Variable& output, const Variable& input) const {
        const Cond both = output.when & input.when;
        if (!both.possible()) return both;
        if (output.is_block() && input.is_block()) {
            const std::vector<Variable*>& written = output.type->aggregate->members;
            const std::vector<Variable*>& read = input.type->aggregate->members;
            for (const Pairing& pair : pair_up(presence(written), presence(read), both).pairs) {
                compare_interpolation(*written[pair.left], *read[pair.right], pair.when);
            }
            return both;
        }
        compare_interpolation(output, input, both);

        const Cond invariant =
            output.invariant |
            (invariant_all_ & linking_.where_version([](Version v) { return v.at_least(120, 100); }));
        const Cond differs = both & ((invariant - input.invariant) | (input.invariant - invariant));
        if (differs.possible()) {
            fault(LinkRule::invariance, output, input, differs & linking_.where_version([](Version v) {
                return !Dialect{v}.has(Feature::one_sided_invariance);
            }),
                  "must be invariant in both stages or in neither");
        }
        if (const Cond unwritten = (both & input.reached) - output.reached; unwritten.possible()) {
            fault(LinkRule::unwritten_varying, output, input,
                  unwritten & linking_.where_version([](Version v) { return !v.es && v.number <= 120; }),
                  "is read, but the stage before never writes it");
        }
        return both;
    }

    const Linking& linking_;
    std::size_t producer_;
    std::size_t consumer_;
    Cond invariant_all_;
    std::multimap<std::string_view, const Variable*> by_name_;
    std::map<std::string_view, Cond> loose_members_;
    std::vector<const Variable*> located_;
};

}  // namespace

void check_varyings(const Linking& linking) {
    for (std::size_t stage = 1; stage < linking.stages.size(); ++stage) {
        Boundary boundary(linking, stage);
        for (const Variable* input : linking.interface(stage)) {
            if (input->storage == Storage::in && !input->is_builtin()) boundary.check(*input);
        }
    }
}

}  // namespace shv::tool
