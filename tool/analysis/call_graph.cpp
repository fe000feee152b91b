#include <set>

#include "analysis/stage_rules.hpp"
#include "syntax/builtin_functions.hpp"

namespace shv::tool {
namespace {

/// Between first headers. Calls in the initializers of globals count as calls from `main`.
struct Edge {
    std::uint32_t from;
    std::uint32_t to;
    Cond when;
    const Form* choice;
};

class CallGraph {
public:
    explicit CallGraph(Context& context)
        : context_(context), functions_(context.model.functions), root_(static_cast<std::uint32_t>(functions_.size())),
          leaving_(root_ + 1), entering_(root_ + 1) {
        for (const CallSite& call : context.calls) {
            if (call.caller == nullptr) {
                context.analysis.always_declared.push_back(call.callee->index);
                add({root_, call.callee->index, call.when, &call.choice});
                continue;
            }
            context.analysis.callees[call.caller->index].push_back(call.callee->index);
            for (const auto& [when, first] : call.caller->first) add({first->index, call.callee->index, when & call.when, &call.choice});
        }
        for (const Function& function : functions_) {
            // An overload can hide a built-in from calls that do not fit it.
            if (may_be_builtin_function(function.name->text)) context.analysis.always_declared.push_back(function.index);
            if (!function.name->is("main")) continue;
            has_main_ |= function.defined;
            add({root_, function.index, function.defined, nullptr});
        }
    }

    void apply() {
        context_.first = context_.last = static_cast<std::uint32_t>(context_.text.tokens.size());
        context_.oblige(CoverRule::missing_main, no_token, !has_main_, 0, true);
        const std::vector<Cond> reached = reach(root_);
        for (Function& function : functions_) {
            function.reached = reached[function.index];
            oblige(CoverRule::missing_body, function, function.reached - function.defined);
            // A cycle needs a call to a function that is not yet defined, or to the caller itself.
            const auto goes_back = [&](const Edge& edge) { return edge.from <= edge.to; };
            if (std::ranges::any_of(entering_[function.index], goes_back)) {
                oblige(CoverRule::recursion, function, reach(function.index)[function.index]);
            }
        }
    }

private:
    void add(const Edge& edge) {
        if (!edge.when.possible()) return;
        leaving_[edge.from].push_back(edge);
        entering_[edge.to].push_back(edge);
    }

    /// For each function, where calls lead to it from `start`.
    [[nodiscard]] std::vector<Cond> reach(std::uint32_t start) const {
        std::vector<Cond> reached(root_ + 1);
        // Callers mostly come after their callees, so going from the last to the first visits each about once.
        std::set<std::uint32_t, std::greater<>> open{start};
        while (!open.empty()) {
            const std::uint32_t from = open.extract(open.begin()).value();
            for (const Edge& edge : leaving_[from]) {
                const Cond more = from == start ? edge.when : edge.when & reached[from];
                if (reached[edge.to].covers(more)) continue;
                reached[edge.to] |= more;
                open.insert(edge.to);
            }
        }
        return reached;
    }

    /// A call among several overloads counts as a call of each, so `when` may hold where all is well. Splitting by
    /// what decides the calls that can lead here tells those variants apart.
    void oblige(CoverRule rule, const Function& function, Cond when) {
        if (!when.possible()) return;
        const std::vector<Cond> onward = reach(rule == CoverRule::recursion ? function.index : root_);
        Form form(when, 0);
        std::vector<bool> seen(root_ + 1);
        std::vector<std::uint32_t> open{function.index};
        bool certain = true;
        std::vector<const Edge*> on_the_way;
        while (!open.empty()) {
            const std::uint32_t to = open.back();
            open.pop_back();
            for (const Edge& edge : entering_[to]) {
                if (edge.from != root_ && !onward[edge.from].meets(when)) continue;
                on_the_way.push_back(&edge);
                certain = certain && (edge.choice == nullptr || edge.choice->empty());
                if (!seen[edge.from] && edge.from != function.index) open.push_back(edge.from);
                seen[edge.from] = true;
            }
        }
        context_.first = context_.last = function.token;
        if (certain) return context_.oblige(rule, function.token, form, true);
        const auto is_loop = [](const Edge* edge) { return edge->from == edge->to; };
        const bool independent = std::ranges::all_of(on_the_way, is_loop);
        for (std::size_t i = 0; i < on_the_way.size(); ++i) {
            const Edge& edge = *on_the_way[i];
            if (independent) form = Form(edge.when, 0);
            extend(form, edge.when, i);
            if (edge.choice != nullptr) extend(form, edge.choice->within(edge.when));
            if (independent || i + 1 == on_the_way.size()) context_.oblige(rule, function.token, form, true);
        }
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
    context.analysis.callees.resize(context.model.functions.size());
    CallGraph(context).apply();
    for (Variable& variable : context.model.variables) {
        for (const Use& use : variable.uses) {
            if (use.function == nullptr) {
                variable.reached |= use.when;
                continue;
            }
            for (const auto& [when, first] : use.function->first) variable.reached |= use.when & when & first->reached;
        }
    }
}

}  // namespace shv::tool
