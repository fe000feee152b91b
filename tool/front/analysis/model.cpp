#include "front/analysis/model.hpp"

namespace shv::tool {

Hash Layout::hash() const {
    Hash result = mix(others, packing, order);
    for (const Value& value :
         {location, component, index, binding, offset, align, xfb_buffer, xfb_offset, xfb_stride, stream}) {
        result = value.present() ? mix(result, value.kind, value.number) : result * 3 + 1;
    }
    return result;
}

const Type* Model::type(Type type) {
    type.hash = mix(hash_text(type.name), type.aggregate == nullptr ? no_token : type.aggregate->specifier->type_token,
                    type.aggregate == nullptr ? 0 : type.aggregate->when.id());
    for (const Value& size : type.sizes) type.hash = mix(type.hash, size.kind, size.number);
    const Hash key = type.hash;
    return &types_.try_emplace(key, std::move(type)).first->second;
}

const Type* Model::with_sizes(const Type& base, std::vector<Value> sizes) {
    return type({base.name, base.builtin, base.aggregate, std::move(sizes)});
}

const Layout* Model::layout(const Layout& layout) { return &layouts_.try_emplace(layout.hash(), layout).first->second; }

}  // namespace shv::tool
