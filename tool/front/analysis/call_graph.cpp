#include <set>

#include "base/condition/queries.hpp"
#include "front/analysis/stage_rules.hpp"
#include "glsl/builtin_functions.hpp"

namespace shv::tool {
namespace {

/// Between first headers. Calls in the initializers of globals count as calls from `main`.
struct Edge {
    std::uint32_t from;
    std::uint32_t to;
    Cond when;
    const Fingerprint* choice;
};

/// `function` is null in the initializer of a global.
Cond where_reached(const Function* function, Cond when) {
    if (function == nullptr) return when;
    Cond reached;
    for (const auto& [here, first] : function->first) reached |= when & here & first->reached;
    return reached;
}

class CallGraph {
public:
    explicit CallGraph(Context& context)
        : context_(context),
          functions_(context.model.functions),
          root_(static_cast<std::uint32_t>(functions_.size())),
          leaving_(root_ + 1),
          entering_(root_ + 1) {
        for (const CallSite& call : context.calls) {
            if (call.caller == nullptr) {
                context.module.always_declared.push_back(call.callee->index);
                add({root_, call.callee->index, call.when, &call.choice});
                continue;
            }
            context.module.callees[call.caller->index].push_back(call.callee->index);
            for (const auto& [when, first] : call.caller->first)
                add({first->index, call.callee->index, when & call.when, &call.choice});
        }
        for (const Function& function : functions_) {
            // An overload can hide a built-in from calls that do not fit it.
            if (may_be_builtin_function(function.name->text)) context.module.always_declared.push_back(function.index);
            if (!function.name->is("main")) continue;
            has_main_ |= function.defined;
            add({root_, function.index, function.defined, nullptr});
        }
    }

    void apply() {
        context_.first = context_.last = static_cast<std::uint32_t>(context_.text.tokens.size());
        context_.oblige(CoverRule::missing_main, no_token, !has_main_, 0, true);
        context_.module.needs_functions_linked |= (!has_main_) | context_.module.unparsed;
        const std::vector<Cond> reached = reach(root_);
        const std::vector<std::size_t> callers = callers_on_cycles();
        for (Function& function : functions_) {
            function.reached = reached[function.index];
            missing_body(function);
            // A cycle needs a call to a function that is not yet defined, or to the caller itself.
            const auto goes_back = [&](const Edge& edge) { return edge.from <= edge.to; };
            if (callers[function.index] > 0 && std::ranges::any_of(entering_[function.index], goes_back))
                recursion(function);
        }
        find_needed(reached);
    }

private:
    /// Callers mostly come after their callees, so going from the last to the first visits each about once.
    using Open = std::set<std::uint32_t, std::greater<>>;

    void add(const Edge& edge) {
        if (!edge.when.possible()) return;
        leaving_[edge.from].push_back(edge);
        entering_[edge.to].push_back(edge);
    }

    /// For each function, where calls lead to it from `start`.
    [[nodiscard]] std::vector<Cond> reach(std::uint32_t start) const {
        std::vector<Cond> reached(root_ + 1);
        for (const Edge& edge : leaving_[start]) reached[edge.to] |= edge.when;
        Open open;
        for (const Edge& edge : leaving_[start]) open.insert(edge.to);
        spread(reached, std::move(open), std::identity());
        return reached;
    }

    /// Passes conditions from the functions in `open` on to all that they call.
    template <class Widen>
    void spread(std::vector<Cond>& reached, Open open, const Widen& widen) const {
        while (!open.empty()) {
            const std::uint32_t from = open.extract(open.begin()).value();
            for (const Edge& edge : leaving_[from]) {
                const Cond more = edge.when & reached[from];
                if (reached[edge.to].covers(more)) continue;
                reached[edge.to] |= widen(more);
                open.insert(edge.to);
            }
        }
    }

    /// A mask has one text for all drivers, in which every call must find its function.
    void find_needed(const std::vector<Cond>& reached) {
        std::vector<Cond> needed = reached;
        const auto pin = [&](Cond when, const Function* function) {
            if (function == nullptr) return;
            for (const auto& [here, first] : function->first) needed[first->index] |= here & when;
        };
        for (const auto& [when, function] : context_.pinned) pin(when, function);
        for (const auto& [builtin, mentions] : context_.telling_builtins) {
            Cond live;
            for (const auto& [when, function] : mentions) live |= where_reached(function, when);
            for (const auto& [when, function] : mentions) pin(when - live, function);
        }
        const Cond unparsed = on_some_driver(context_.module.unparsed);
        Open open;
        for (std::uint32_t index = 0; index < root_; ++index) {
            needed[index] = on_some_driver(needed[index]) | unparsed;
            if (needed[index] != reached[index]) open.insert(index);
        }
        spread(needed, std::move(open), on_some_driver);
        for (Function& function : functions_) {
            for (const auto& [when, first] : function.first) function.needed |= when & needed[first->index];
        }
    }

    /// For each function, how many of the calls to it come from a cycle. Taking away the functions that nothing calls,
    /// again and again, leaves only those.
    [[nodiscard]] std::vector<std::size_t> callers_on_cycles() const {
        std::vector<std::size_t> callers;
        std::vector<std::uint32_t> uncalled;
        for (std::uint32_t index = 0; index <= root_; ++index) {
            if (callers.emplace_back(entering_[index].size()) == 0) uncalled.push_back(index);
        }
        for (std::size_t i = 0; i < uncalled.size(); ++i) {
            for (const Edge& edge : leaving_[uncalled[i]]) {
                if (--callers[edge.to] == 0) uncalled.push_back(edge.to);
            }
        }
        return callers;
    }

    /// Drivers want a body for every function that is called, even from one that `main` never reaches.
    void missing_body(const Function& function) {
        context_.first = context_.last = function.token;
        for (const Edge& edge : entering_[function.index]) {
            Fingerprint fingerprint(edge.when - function.defined, edge.from);
            if (fingerprint.empty()) continue;
            if (edge.choice != nullptr) extend(fingerprint, *edge.choice);
            context_.module.may_lack_bodies = true;
            context_.module.needs_functions_linked |= fingerprint.domain();
            context_.oblige(CoverRule::missing_body, function.token, fingerprint, true);
        }
    }

    /// The calls that can lie on a cycle through `function`, given what it reaches.
    [[nodiscard]] std::vector<const Edge*> edges_back_to(const Function& function,
                                                         const std::vector<Cond>& onward) const {
        std::vector<const Edge*> edges;
        std::set<std::uint32_t> seen{function.index};
        for (std::vector<std::uint32_t> open{function.index}; !open.empty();) {
            const std::uint32_t to = open.back();
            open.pop_back();
            for (const Edge& edge : entering_[to]) {
                if (!onward[edge.from].meets(onward[function.index])) continue;
                edges.push_back(&edge);
                if (seen.insert(edge.from).second) open.push_back(edge.from);
            }
        }
        return edges;
    }

    /// A call among several overloads counts as a call of each, so a cycle may show where there is none. Splitting by
    /// what decides those calls tells the two apart.
    void recursion(const Function& function) {
        const std::vector<Cond> onward = reach(function.index);
        Fingerprint fingerprint(onward[function.index], 0);
        if (fingerprint.empty()) return;
        context_.module.needs_functions_linked |= onward[function.index];
        context_.first = context_.last = function.token;
        const std::vector<const Edge*> edges = edges_back_to(function, onward);
        const bool certain = std::ranges::all_of(edges, [](const Edge* edge) { return edge->choice->empty(); });
        const bool only_loops = std::ranges::all_of(edges, [](const Edge* edge) { return edge->from == edge->to; });
        for (std::size_t i = 0; i < edges.size() && !certain; ++i) {
            if (only_loops) fingerprint = Fingerprint(edges[i]->when, 0);
            extend(fingerprint, edges[i]->when, i);
            extend(fingerprint, edges[i]->choice->within(edges[i]->when));
            if (only_loops) context_.oblige(CoverRule::recursion, function.token, fingerprint, true);
        }
        context_.oblige(CoverRule::recursion, function.token, fingerprint, true);
    }

    Context& context_;
    std::deque<Function>& functions_;
    std::uint32_t root_;
    std::vector<std::vector<Edge>> leaving_;
    std::vector<std::vector<Edge>> entering_;
    Cond has_main_;
};

}  // namespace

void call_graph_rules(Context& context) {
    context.module.callees.resize(context.model.functions.size());
    CallGraph(context).apply();
    for (Variable& variable : context.model.variables) {
        variable.needed = variable.when & context.module.unparsed;
        for (const Use& use : variable.uses) {
            variable.needed |= use.function == nullptr ? use.when : use.when & use.function->needed;
            variable.reached |= where_reached(use.function, use.when);
        }
    }
}

}  // namespace shv::tool
