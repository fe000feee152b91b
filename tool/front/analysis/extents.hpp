// How much room a type takes: in bytes inside a block, and in locations. Conditional members make these running
// sums, which cost their distinct totals.
#pragma once

#include <functional>
#include <unordered_map>

#include "front/analysis/model.hpp"

namespace shv::tool {

/// The numbers that the compiler found for values that the analysis does not know.
class Numbers {
public:
    /// False if it contradicts what was known.
    bool learn(Value value, std::int64_t number);
    [[nodiscard]] bool empty() const { return known_.empty(); }
    [[nodiscard]] Value operator()(Value value) const;

private:
    std::unordered_map<std::int64_t, std::int64_t> known_;
};

Value operator+(Value a, Value b);
Value operator*(Value a, Value b);
Value larger(Value a, Value b);

/// The product of the array sizes from `first` on. An unsized array counts as one element.
Value element_count(const Type& type, const Numbers& numbers, std::size_t first = 0);

/// Sums `weight` over the scalars, vectors, matrices and opaque values that make up one of `type`.
using LeafWeight = std::function<std::int64_t(const BuiltinType&)>;
Fact<Value> weigh(const Type& type, Cond when, const Numbers& numbers, const LeafWeight& weight,
                  std::size_t first_size = 0);

/// A uniform takes one location for each leaf; an input or output one for each column, and two for a long double one.
std::int64_t uniform_locations(const BuiltinType& type);
std::int64_t varying_locations(const BuiltinType& type);

struct Extent {
    Value size;
    std::int64_t alignment = 1;
    auto operator<=>(const Extent&) const = default;
};

/// The std140 or std430 rules. Blocks with the default `shared` packing are measured as std140.
class BlockLayout {
public:
    BlockLayout(const Layout& block, const Numbers& numbers)
        : numbers_(numbers), tight_(block.packing == Packing::std430), align_(block.align) {}

    struct Member {
        const Variable* variable;
        MatrixOrder order;
        Fact<Value> free_from;  ///< where the member before it ends
        Fact<Value> offset;
    };

    struct Members {
        std::vector<Member> members;
        Fact<Extent> extent;
    };

    [[nodiscard]] Members members(const Aggregate& aggregate, MatrixOrder order, Cond when) const;

    /// Of the type without its first `first_size` array dimensions, as an element of those.
    [[nodiscard]] Fact<Extent> extent(const Type& type, MatrixOrder order, Cond when, std::size_t first_size = 0) const;

    [[nodiscard]] std::int64_t matrix_stride(const BuiltinType& matrix, MatrixOrder order) const;

private:
    [[nodiscard]] Extent padded(Extent extent) const;

    const Numbers& numbers_;
    bool tight_;
    Value align_;
};

}  // namespace shv::tool
