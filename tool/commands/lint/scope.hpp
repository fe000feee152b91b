// What is certain about an expression in all variants of its statement. Where they differ, nothing is.
#pragma once

#include <set>

#include "commands/lint/tree.hpp"

namespace shv::tool::lint {

/// A scalar or vector; `rows` is 0 for anything else, and for the unknown.
struct Shape {
    Scalar scalar = Scalar::none;
    int rows = 0;

    bool operator==(const Shape&) const = default;
    [[nodiscard]] bool is_real() const { return scalar == Scalar::real && rows > 0; }
    [[nodiscard]] bool is_real_vector() const { return is_real() && rows > 1; }
};
constexpr Shape real_scalar{Scalar::real, 1};

class Scope {
public:
    explicit Scope(const Module& stage);

    void enter(const Unit& unit) { unit_ = &unit; }

    [[nodiscard]] Shape shape(const Node& node) const;
    /// Such as "sampler2D"; empty if it is not known.
    [[nodiscard]] std::string_view type_name(const Node& node) const;
    /// Null unless the name can mean only one variable.
    [[nodiscard]] const Variable* variable(const Node& name) const;
    /// For a local whose value and operands nothing changes: its initializer. Else null.
    [[nodiscard]] const Node* definition(const Node& name) const;
    [[nodiscard]] bool is_used_once(const Node& name) const;

    /// Evaluating it more or less often changes nothing.
    [[nodiscard]] bool is_pure(const Node& node) const;
    /// The shader has no function or variable of its own with this name.
    [[nodiscard]] bool is_builtin(std::string_view name) const;
    /// True if it is so in all the statement's variants.
    [[nodiscard]] bool has_version(int desktop, int es) const;

    /// The text of tokens, if it stands in one file as it is, with no macro, directive or comment, in all variants.
    [[nodiscard]] std::optional<std::string_view> source(std::uint32_t first, std::uint32_t last) const;
    /// In parentheses if it binds less than `strength`.
    [[nodiscard]] std::string spell(const Node& node, int strength = binding::assignment) const;

private:
    [[nodiscard]] std::vector<const Variable*> candidates(const Node& name) const;
    [[nodiscard]] const Type* declared_type(const Node& node) const;
    [[nodiscard]] bool may_write(std::string_view function) const;
    [[nodiscard]] Shape result_of(const Node& call) const;
    [[nodiscard]] bool is_settled(const Variable& variable) const;
    [[nodiscard]] bool is_settled(const Node& node) const;

    const Module& stage_;
    const Unit* unit_ = nullptr;
    /// The tokens that declare each name, as a variable or a function, and those that use each declaration.
    std::multimap<std::string_view, std::uint32_t> declarations_;
    std::map<std::uint32_t, std::set<std::uint32_t>> uses_;
    mutable std::deque<Node> nodes_;
};

}  // namespace shv::tool::lint
