// What the qualifiers and type at the start of a declaration say.
#pragma once

#include "front/analysis/context.hpp"

namespace shv::tool {

Storage storage_of(const Specifier& specifier, Stage stage, Storage unqualified);

/// The qualifier words, in order.
Hash qualifier_hash(const Specifier& specifier);

/// Each extends `fingerprint` by what decides whether the expressions in it are valid.
Fact<const Layout*> layout_of(Context& context, const Specifier& specifier, Cond when, Fingerprint& fingerprint);
Fact<const Type*> type_of(Context& context, const Specifier& specifier, const Declarator& declarator, Cond when,
                          Fingerprint& fingerprint);

/// `own`, with what it leaves open taken from `defaults`.
Layout with_defaults(Layout own, const Layout& defaults);

/// The name under which precision statements for this type are kept; null if it takes no precision.
const Name* precision_key(Context& context, const Type& type);

/// The precision of a declaration; empty where there is none.
Fact<std::string_view> precision_of(Context& context, const Specifier& specifier, const Type& type, Cond when);

}  // namespace shv::tool
