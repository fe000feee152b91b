// What the parser cuts a stage into. Each variant is the sequence of the units whose condition holds.
#pragma once

#include <cstdint>
#include <deque>
#include <memory_resource>
#include <span>
#include <vector>

#include "front/preprocess/stage_text.hpp"

namespace shv::tool {

/// A token of an expression. After an opening bracket come the `size` items inside it; the closing one is left out.
struct Item {
    const Token* token;
    std::uint32_t size;
    std::uint32_t close = 0;  ///< the position of an opening bracket's closing one

    [[nodiscard]] std::span<const Item> inside() const { return {this + 1, size}; }
    [[nodiscard]] const Item* next_sibling() const { return this + 1 + size; }
};

/// Its brackets match in every variant of its unit, but each item may be absent from some.
using Expression = std::span<const Item>;

constexpr std::uint32_t no_token = ~std::uint32_t{0};

struct LayoutEntry {
    const Name* key;
    bool has_value;
    Expression value;
    std::uint32_t opener;  ///< the position of its `layout`
    std::uint32_t begin;
    std::uint32_t end;  ///< that of the comma or parenthesis after it
};

/// The qualifiers and type that open a declaration. Only its expressions differ between its variants.
struct Specifier {
    enum class Body : std::uint8_t { none, structure, block };

    std::uint32_t first = 0;
    std::uint32_t type_token = no_token;  ///< or that of `struct`
    std::uint32_t end = 0;
    std::vector<const Name*> qualifiers;
    std::vector<LayoutEntry> layout;
    const Name* type = nullptr;  ///< null for bare qualifiers and for a struct without a name
    std::vector<Expression> sizes;
    Body body = Body::none;

    [[nodiscard]] bool has(std::string_view qualifier) const {
        return std::ranges::any_of(qualifiers, [&](const Name* word) { return word->is(qualifier); });
    }
};

struct Declarator {
    const Name* name = nullptr;
    std::uint32_t token = no_token;
    std::uint32_t comma = no_token;  ///< the one before it in a list
    std::vector<Expression> sizes;
    bool has_initializer = false;
};

/// One level of the parser's state. Equal stacks are one object, so variants that have come to the same state go on
/// together.
struct Frame {
    enum class Kind : std::uint8_t {
        global,
        after_type,
        after_declarator,
        members,
        first_parameter,
        next_parameter,
        after_parameter,
        function,
        block,
        if_body,
        after_if,
        else_body,
        for_start,
        for_test,
        for_step,
        while_test,
        loop_body,
        do_body,
        after_do,
        switch_body,
        skipping,
    };

    Kind kind = Kind::global;
    const Frame* parent = nullptr;
    const Specifier* specifier = nullptr;
    /// The specifier of the enclosing function, which tells apart alternative headers of one body.
    const Specifier* function = nullptr;
    std::uint32_t switch_token = no_token;
    std::uint32_t scope = 0;
    std::uint32_t height = 0;
    bool in_loop = false;
    bool in_control_flow = false;
};

struct Unit {
    enum class Kind : std::uint8_t {
        punctuation,
        empty_statement,
        precision,
        bare_declaration,  ///< a specifier with no declarator
        requalification,   ///< `invariant name`
        variable,
        member,
        parameter,
        aggregate_open,
        aggregate_close,
        function_open,
        prototype,  ///< `) ;`
        body_open,  ///< `) {`
        body_close,
        statement,  ///< an expression, a jump or the head of a control statement
        label,
        switch_close,
        unknown,  ///< not GLSL as far as the parser knows
    };

    Kind kind = Kind::punctuation;
    Cond when;
    std::uint32_t begin = 0;
    std::uint32_t end = 0;
    const Frame* frame = nullptr;  ///< the state in which it was read
    const Name* keyword = nullptr;
    const Specifier* specifier = nullptr;
    Declarator declarator;
    Expression expression;
};

struct Syntax {
    std::vector<Unit> units;  ///< in text order
    std::deque<Specifier> specifiers;
    std::deque<Frame> frames;
    std::pmr::monotonic_buffer_resource items;
};

}  // namespace shv::tool
