#include "front/analysis/extents.hpp"

namespace shv::tool {
namespace {

constexpr std::int64_t vec4_bytes = 16;
// Keeps products of absurd sizes from overflowing; anything this large fails a limit anyway.
constexpr std::int64_t huge = std::int64_t{1} << 31;

Value combine(char operation, Value a, Value b, std::int64_t (*apply)(std::int64_t, std::int64_t)) {
    if (!a.known() || !b.known()) return Value::decided_by(mix(a.hash(), operation, b.hash()));
    return Value::of(
        std::clamp(apply(std::clamp(a.number, -huge, huge), std::clamp(b.number, -huge, huge)), -huge, huge));
}

Value round_up(Value value, Value multiple) {
    return combine('r', value, multiple, [](auto a, auto b) { return b <= 0 ? a : (a + b - 1) / b * b; });
}

Extent vector_extent(std::int64_t bytes, std::int64_t length) {
    return {Value::of(bytes * length), bytes * (length == 3 ? 4 : length)};
}

}  // namespace

bool Numbers::learn(Value value, std::int64_t number) {
    if (value.kind != Value::Kind::unknown) return !value.known() || value.number == number;
    return known_.try_emplace(value.number, number).first->second == number;
}

Value Numbers::operator()(Value value) const {
    if (value.kind != Value::Kind::unknown) return value;
    const auto found = known_.find(value.number);
    return found == known_.end() ? value : Value::of(found->second);
}

Value operator+(Value a, Value b) {
    return combine('+', a, b, [](auto x, auto y) { return x + y; });
}

Value operator*(Value a, Value b) {
    return combine('*', a, b, [](auto x, auto y) { return x * y; });
}

Value larger(Value a, Value b) {
    return a == b ? a : combine('>', a, b, [](auto x, auto y) { return std::max(x, y); });
}

Value element_count(const Type& type, const Numbers& numbers, std::size_t first) {
    Value count = Value::of(1);
    for (std::size_t i = first; i < type.sizes.size(); ++i) {
        if (type.sizes[i].present()) count = count * numbers(type.sizes[i]);
    }
    return count;
}

Fact<Value> weigh(const Type& type, Cond when, const Numbers& numbers, const LeafWeight& weight,
                  std::size_t first_size) {
    Fact<Value> total(when, Value::of(type.aggregate == nullptr ? weight(type.builtin) : 0));
    if (type.aggregate != nullptr) {
        for (const Variable* member : type.aggregate->members) {
            if (member->when.meets(when))
                total.fold(weigh(*member->type, when & member->when, numbers, weight), std::plus());
        }
    }
    const Value count = element_count(type, numbers, first_size);
    return total.map([&](Value one) { return one * count; });
}

std::int64_t uniform_locations(const BuiltinType& type) { return type.scalar == Scalar::atomic_counter ? 0 : 1; }

std::int64_t varying_locations(const BuiltinType& type) {
    return std::int64_t{type.columns} * (type.bytes == 8 && type.rows > 2 ? 2 : 1);
}

Extent BlockLayout::padded(Extent extent) const {
    const std::int64_t alignment = tight_ ? extent.alignment : std::max(extent.alignment, vec4_bytes);
    return {round_up(extent.size, Value::of(alignment)), alignment};
}

std::int64_t BlockLayout::matrix_stride(const BuiltinType& matrix, MatrixOrder order) const {
    return padded(vector_extent(matrix.bytes, order == MatrixOrder::row_major ? matrix.columns : matrix.rows))
        .size.number;
}

Fact<Extent> BlockLayout::extent(const Type& type, MatrixOrder order, Cond when, std::size_t first_size) const {
    const BuiltinType& builtin = type.builtin;
    Fact<Extent> one;
    if (type.aggregate != nullptr) {
        one = members(*type.aggregate, order, when).extent;
    } else if (builtin.is_matrix()) {
        const std::int64_t stride = matrix_stride(builtin, order);
        one.add(when, {Value::of(stride * (order == MatrixOrder::row_major ? builtin.rows : builtin.columns)), stride});
    } else {
        one.add(when, vector_extent(builtin.bytes, builtin.rows));
    }
    if (!type.is_array()) return one;
    const Value count = element_count(type, numbers_, first_size);
    return one.map([&](Extent element) {
        element = padded(element);
        return Extent{element.size * count, element.alignment};
    });
}

BlockLayout::Members BlockLayout::members(const Aggregate& aggregate, MatrixOrder order, Cond when) const {
    Members result;
    Fact<Extent> so_far(when, {Value::of(0), 1});
    for (const Variable* variable : aggregate.members) {
        const Cond here = when & variable->when;
        if (!here.possible()) continue;
        const Layout& layout = *variable->layout;
        const Value align = layout.align.present() || !aggregate.is_block() ? layout.align : align_;
        const auto start = [&](const Extent& before, const Extent& own) {
            const Value from = layout.offset.present() ? numbers_(layout.offset) : before.size;
            const Value aligned = round_up(from, Value::of(own.alignment));
            return align.present() ? round_up(aligned, numbers_(align)) : aligned;
        };
        Member member{variable, layout.order == MatrixOrder::unstated ? order : layout.order, {}, {}};
        const Fact<Extent> own = extent(*variable->type, member.order, here);
        Fact<Extent> placed = so_far.within(here);
        member.free_from = placed.map(std::mem_fn(&Extent::size));
        placed.fold(own, [&](const Extent& before, const Extent& e) { return Extent{start(before, e), 1}; });
        member.offset = placed.map(std::mem_fn(&Extent::size));
        so_far.fold(own, [&](const Extent& before, const Extent& e) {
            return Extent{start(before, e) + e.size, std::max(before.alignment, e.alignment)};
        });
        result.members.push_back(std::move(member));
    }
    result.extent = so_far.map([&](const Extent& whole) { return padded(whole); });
    return result;
}

}  // namespace shv::tool
