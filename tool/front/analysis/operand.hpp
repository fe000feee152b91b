// Shared by the two halves of the expression rules: expressions.cpp and calls.cpp.
#pragma once

#include "front/analysis/expressions.hpp"

namespace shv::tool {

/// A name, call or bracket group, as the expression around it sees it.
struct Operand {
    Fingerprint fingerprint;
    /// Where it is a struct or block, or an array of them.
    Fact<const Aggregate*> aggregate;
    /// Where it may be a struct, but the analysis cannot tell which.
    Cond uncertain;

    void add(Cond when, Hash hash, const Type& type) {
        fingerprint.add(when, hash);
        if (type.aggregate != nullptr) aggregate.add(when, type.aggregate);
    }
    void add(const Fingerprint& cases) {
        for (const auto& [when, hash] : cases) fingerprint.add(when, hash);
    }
};

/// `name(arguments)`.
Operand call(Context& context, const Item& name, const Item& arguments, Cond when);

/// `element[size](arguments)`.
Operand construct_array(Context& context, const Type& element, const Item& size, const Item& arguments, Cond when);

/// What stands between square brackets.
Fingerprint index_fingerprint(Context& context, Expression index, Cond when);

}  // namespace shv::tool
