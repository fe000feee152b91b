// The state that the rules share while they walk the units of one stage.
#pragma once

#include <map>
#include <unordered_map>

#include "front/analysis/module.hpp"
#include "front/analysis/symbols.hpp"

namespace shv::tool {

/// A piece of the shader, reduced to what decides its verdict and hashed. Each case becomes an obligation.
using Fingerprint = Fact<Hash>;

inline Hash hash_of(Hash hash) { return hash; }
inline Hash hash_of(bool flag) { return flag ? 2 : 1; }
inline Hash hash_of(std::uint32_t number) { return number; }
inline Hash hash_of(Value value) { return value.hash(); }
inline Hash hash_of(const Type* type) { return type->hash; }
inline Hash hash_of(const Layout* layout) { return layout->hash(); }

template <class T>
void extend(Fingerprint& fingerprint, const Fact<T>& by) {
    fingerprint.fold(by, [](Hash hash, const T& value) { return mix(hash, hash_of(value)); });
}

inline void extend(Fingerprint& fingerprint, Cond where, Hash by) {
    fingerprint.update(where, [&](Hash hash) { return mix(hash, by); });
}

struct CallSite {
    const Function* caller;  ///< null in a global's initializer
    Function* callee;
    Cond when;
    /// Where several overloads are in sight: what decides which one is called.
    Fingerprint choice;
};

struct SwitchState {
    struct Label {
        std::uint32_t token;
        Fact<Value> value;
    };
    std::vector<Label> labels;
    Fact<std::uint32_t> since_label{Cond::always(), 0};
};

struct Context {
    Context(Module& result, Names& shared_names, bool with_obligations)
        : module(result), names(shared_names), collects_obligations(with_obligations) {}

    [[nodiscard]] std::uint32_t index_of(const Token* token) const {
        return static_cast<std::uint32_t>(token - text.tokens.data());
    }

    /// Splits a fingerprint by something else that can change its verdict.
    template <class T>
    void split(Fingerprint& fingerprint, CoverRule rule, const Fact<T>& by) const {
        if (applies(rule)) extend(fingerprint, by);
    }
    void split(Fingerprint& fingerprint, CoverRule rule, Cond by) const {
        if (applies(rule) && by.possible()) extend(fingerprint, by, 1);
    }

    /// Makes each case an obligation at the tokens `first` to `last`. Equal fingerprints at one `site` are one
    /// obligation.
    void oblige(CoverRule rule, std::uint32_t site, const Fingerprint& fingerprint, bool whole = false);
    void oblige(CoverRule rule, std::uint32_t site, Cond when, Hash hash = 0, bool whole = false) {
        if (when.possible()) oblige(rule, site, Fingerprint(when, hash), whole);
    }
    /// The unit's own obligations, which belong to no one rule.
    void oblige(const Fingerprint& fingerprint) { oblige(CoverRule::count, unit->begin, fingerprint); }

    /// Notes what a token of the unit stands for.
    void refer(std::uint32_t token, Reference::Kind kind, Cond when, const Variable* variable = nullptr) {
        if (when.possible()) module.references.push_back({token, kind, when, variable, unit});
    }

    /// Counts one obligation or comparison against the limit. Rules that pair declarations could else run for hours.
    void spend();

    /// A fault that drivers report and glslang does not.
    void fault(std::uint32_t token, Cond when, std::string message);
    /// One that glslang must not see, since it crashes or reports it at no useful place.
    void early_fault(std::uint32_t token, Cond when, std::string message);

    Module& module;
    const StageText& text = module.text;
    Model& model = module.model;
    Names& names;
    bool collects_obligations;
    Symbols symbols;
    const Name* float_name = names.intern("float");
    const Name* int_name = names.intern("int");

    const Unit* unit = nullptr;
    std::uint32_t first = 0;
    std::uint32_t last = 0;
    Function* function = nullptr;
    /// The state of the extensions whose words the unit has.
    Fingerprint unit_extensions;

    std::unordered_map<const Specifier*, Aggregate*> aggregates;
    std::unordered_map<const Name*, std::vector<Aggregate*>> structs;  ///< those without a name under null
    std::unordered_map<const Specifier*, Function*> functions;
    ByName<std::vector<Function*>> headers;
    ByName<std::vector<const Variable*>> fields;
    std::vector<CallSite> calls;
    /// Functions whose text has an effect even if nothing calls them.
    std::vector<Case<const Function*>> pinned;
    /// The functions that name a built-in variable which has an effect if any function does.
    std::map<std::string_view, std::vector<Case<const Function*>>> telling_builtins;
    std::unordered_map<std::uint32_t, SwitchState> switches;
    Cond returned_from_main;

    std::map<std::string_view, Cond>& builtins_used = module.builtins_used;
    std::map<std::string_view, Fact<Value>>& builtin_indices = module.builtin_indices;
    Fingerprint builtin_blocks{Cond::always(), 0};
    Fingerprint stage_layout{Cond::always(), 0};
    Fingerprint local_size;
    std::map<Storage, Fact<const Layout*>> layout_defaults;
    std::map<Value, Fact<Value>> atomic_offsets;
    ByName<Cond> precision_ever_stated;

    struct Placed {
        std::uint32_t token;
        Storage storage;
        Value start;
        Value most_slots;
        Fingerprint fingerprint;
    };
    std::vector<Placed> located;
    std::vector<Placed> counters;
    std::vector<Placed> captured;

    std::unordered_map<Hash, std::size_t> obligation_positions;
    std::size_t checks = 0;
};

}  // namespace shv::tool
