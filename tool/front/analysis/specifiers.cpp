#include "front/analysis/specifiers.hpp"

#include <cctype>

#include "front/analysis/constants.hpp"
#include "front/analysis/expressions.hpp"

namespace shv::tool {
namespace {

Value Layout::*layout_field(std::string_view key) {
    static const std::map<std::string_view, Value Layout::*> fields{
        {"location", &Layout::location},     {"component", &Layout::component},   {"index", &Layout::index},
        {"binding", &Layout::binding},       {"offset", &Layout::offset},         {"align", &Layout::align},
        {"xfb_buffer", &Layout::xfb_buffer}, {"xfb_offset", &Layout::xfb_offset}, {"xfb_stride", &Layout::xfb_stride},
        {"stream", &Layout::stream}};
    const auto found = fields.find(key);
    return found == fields.end() ? nullptr : found->second;
}

Layout with_entry(Layout layout, std::string key, Value value) {
    key = lowered(key);
    static const std::map<std::string_view, Packing> packings{{"shared", Packing::shared},
                                                              {"packed", Packing::packed},
                                                              {"std140", Packing::std140},
                                                              {"std430", Packing::std430}};
    if (const auto field = layout_field(key); field != nullptr && value.present()) {
        layout.*field = value;
    } else if (const auto packing = packings.find(key); packing != packings.end()) {
        layout.packing = packing->second;
    } else if (key == "row_major" || key == "column_major") {
        layout.order = key == "row_major" ? MatrixOrder::row_major : MatrixOrder::column_major;
    } else {
        layout.others = mix(layout.others, hash_text(key), value.hash());
    }
    return layout;
}

/// A value in an array size or a layout, with `fingerprint` extended by what its validity depends on.
Fact<Value> constant(Context& context, Expression expression, Cond when, Fingerprint& fingerprint) {
    Fact<Value> value = value_of(context, expression, when);
    extend(fingerprint, expression_fingerprint(context, expression, when));
    context.split(fingerprint, CoverRule::constant_values, value);
    return value;
}

}  // namespace

Storage storage_of(const Specifier& specifier, Stage stage, Storage unqualified) {
    Storage storage = unqualified;
    for (const Name* word : specifier.qualifiers) {
        if (word->is("const")) return Storage::constant;
        if (word->is("uniform")) storage = Storage::uniform;
        if (word->is("buffer")) storage = Storage::buffer;
        if (word->is("shared")) storage = Storage::shared;
        if (word->is("varying") && !specifier.has("in") && !specifier.has("out")) {
            storage = stage == Stage::fragment ? Storage::in : Storage::out;
        }
        if (word->is("in") || word->is("attribute")) storage = Storage::in;
        if (word->is("out")) storage = Storage::out;
    }
    return storage;
}

Hash qualifier_hash(const Specifier& specifier) {
    Hash hash = 0;
    for (const Name* word : specifier.qualifiers) hash = mix(hash, word->hash);
    for (const LayoutEntry& entry : specifier.layout) hash = mix(hash, entry.key->hash, entry.has_value);
    return hash;
}

Fact<const Layout*> layout_of(Context& context, const Specifier& specifier, Cond when, Fingerprint& fingerprint) {
    Fact<const Layout*> layouts(when, context.model.layout({}));
    for (const LayoutEntry& entry : specifier.layout) {
        // Before 440 a value must be a literal, and not a constant of the same type.
        for (const Item& item : entry.value) {
            if (item.token->name->is_identifier()) extend(fingerprint, item.token->when, 1);
        }
        layouts.fold(constant(context, entry.value, when, fingerprint), [&](const Layout* layout, Value value) {
            return context.model.layout(with_entry(*layout, std::string(entry.key->text), value));
        });
    }
    return layouts;
}

Fact<const Type*> type_of(Context& context, const Specifier& specifier, const Declarator& declarator, Cond when,
                          Fingerprint& fingerprint) {
    Fact<const Type*> types;
    if (specifier.body == Specifier::Body::none) {
        types = named_type(context, specifier.type_token, when);
        extend(fingerprint, when, specifier.type->hash);
    } else {
        const std::string_view name = specifier.type != nullptr ? specifier.type->text : "";
        types.add(when, context.model.type({name, {}, context.aggregates.at(&specifier), {}}));
    }
    context.split(fingerprint, CoverRule::names, types);
    for (const auto* sizes : {&declarator.sizes, &specifier.sizes}) {
        extend(fingerprint, when, sizes->size());
        for (const Expression size : *sizes) {
            types.fold(constant(context, size, when, fingerprint), [&](const Type* type, Value value) {
                std::vector<Value> longer = type->sizes;
                longer.push_back(value);
                return context.model.with_sizes(*type, std::move(longer));
            });
        }
    }
    return types;
}

Layout with_defaults(Layout own, const Layout& defaults) {
    if (own.packing == Packing::unstated) own.packing = defaults.packing;
    if (own.order == MatrixOrder::unstated) own.order = defaults.order;
    if (!own.xfb_buffer.present()) own.xfb_buffer = defaults.xfb_buffer;
    if (!own.stream.present()) own.stream = defaults.stream;
    return own;
}

const Name* precision_key(Context& context, const Type& type) {
    switch (type.builtin.scalar) {
        case Scalar::none:
        case Scalar::boolean: return nullptr;
        case Scalar::real: return context.float_name;
        case Scalar::integer:
        case Scalar::unsigned_integer: return context.int_name;
        default: return context.names.intern(type.name);
    }
}

Fact<std::string_view> precision_of(Context& context, const Specifier& specifier, const Type& type, Cond when) {
    for (const Name* word : specifier.qualifiers) {
        if (is_precision(word->text)) return {when, word->text};
    }
    const Name* key = precision_key(context, type);
    if (key == nullptr || !applies(CoverRule::default_precision)) return {when, {}};
    return context.symbols.precision_of(key, when).map([&](const Symbol* statement) -> std::string_view {
        if (statement != nullptr) return statement->precision->text;
        const bool is_fragment = context.text.stage == Stage::fragment;
        if (key == context.float_name) return is_fragment ? "" : "highp";
        if (key == context.int_name) return is_fragment ? "mediump" : "highp";
        if (type.builtin.scalar == Scalar::atomic_counter) return "highp";
        return key->is("sampler2D") || key->is("samplerCube") || key->is("samplerExternalOES") ? "lowp" : "";
    });
}

}  // namespace shv::tool
