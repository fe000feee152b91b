// The types, variables and functions that a stage declares. A declaration that differs between variants is several
// objects here, each plain and each with its own condition.
#pragma once

#include <deque>
#include <unordered_map>
#include <vector>

#include "front/syntax/units.hpp"
#include "glsl/words.hpp"

namespace shv::tool {

/// The value of an integer expression, as far as the analysis can tell.
struct Value {
    enum class Kind : std::uint8_t {
        absent,
        known,
        unknown,   ///< probably a constant; `number` is a hash of everything that decides it
        variable,  ///< no constant
    };

    Kind kind = Kind::absent;
    std::int64_t number = 0;

    static Value of(std::int64_t number) { return {Kind::known, number}; }
    static Value decided_by(Hash hash) { return {Kind::unknown, static_cast<std::int64_t>(hash)}; }
    [[nodiscard]] bool present() const { return kind != Kind::absent; }
    [[nodiscard]] bool known() const { return kind == Kind::known; }
    [[nodiscard]] Hash hash() const { return mix(0, kind, number); }
    auto operator<=>(const Value&) const = default;
};

struct Aggregate;

struct Type {
    std::string_view name;
    BuiltinType builtin;
    const Aggregate* aggregate = nullptr;
    std::vector<Value> sizes;  ///< outermost first
    Hash hash = 0;

    [[nodiscard]] bool is_array() const { return !sizes.empty(); }
    [[nodiscard]] bool is_unsized() const { return is_array() && !sizes[0].present(); }
};

enum class Packing : std::uint8_t { unstated, shared, packed, std140, std430 };
enum class MatrixOrder : std::uint8_t { unstated, column_major, row_major };

struct Layout {
    Value location;
    Value component;
    Value index;
    Value binding;
    Value offset;
    Value align;
    Value xfb_buffer;
    Value xfb_offset;
    Value xfb_stride;
    Value stream;
    Packing packing = Packing::unstated;
    MatrixOrder order = MatrixOrder::unstated;
    Hash others = 0;

    [[nodiscard]] Hash hash() const;
    [[nodiscard]] bool captures() const { return xfb_offset.present() || xfb_stride.present(); }
};

enum class Storage : std::uint8_t { temporary, constant, read_only, uniform, buffer, shared, in, out, member };

struct Function;

struct Use {
    const Function* function;  ///< null in a global's initializer
    Cond when;
};

struct Variable {
    const Name* name = nullptr;  ///< null for an unnamed parameter or block
    std::uint32_t token = 0;
    Cond when;
    const Type* type = nullptr;
    Storage storage = Storage::temporary;
    const Layout* layout = nullptr;
    std::string_view precision;  ///< its own, or the default in force
    const Unit* unit = nullptr;
    Variable* block = nullptr;  ///< for a member of an unnamed block

    Hash qualifiers = 0;  ///< as written
    Hash shape = 0;       ///< all that an expression can tell about it, apart from constness and value

    std::vector<Use> uses;
    Cond used;
    Cond reached;     ///< used by code that `main` can reach
    Cond needed;      ///< used by code that is shipped; see Function::needed
    Cond superseded;  ///< declared again, with a size
    Cond invariant;
    Fact<Value> highest_index;  ///< of an unsized array
    bool sized_by_use = false;

    /// For a constant or uniform with an initializer. The value is worked out only if something depends on it.
    Fact<Hash> constness;
    std::vector<std::pair<const Name*, Fact<const struct Symbol*>>> names_in_initializer;
    std::optional<Fact<Value>> value;

    [[nodiscard]] const Specifier& specifier() const { return *unit->specifier; }
    [[nodiscard]] bool is_block() const;
    /// The name that other stages know it by.
    [[nodiscard]] std::string_view link_name() const { return is_block() ? type->name : name->text; }
    /// GL's own, or of one of GL's own struct types. It gets no location and is not reflected.
    [[nodiscard]] bool is_builtin() const { return link_name().starts_with("gl_") || type->name.starts_with("gl_"); }
    [[nodiscard]] Hash hash() const { return mix(qualifiers, type->hash, layout->hash(), hash_text(precision)); }
};

/// What a struct contains, at any depth.
enum Trait : std::uint32_t {
    has_opaque = 1U << 0,
    has_atomic = 1U << 1,
    has_array = 1U << 2,
    has_odd_width = 1U << 3,
    has_unsized_array = 1U << 4,
    has_integer = 1U << 5,
    has_boolean = 1U << 6,
    has_struct = 1U << 7,
    has_double = 1U << 8,
};
/// Those that matter to a value that is no stage input or output.
constexpr std::uint32_t value_traits = has_opaque | has_atomic | has_array | has_odd_width | has_unsized_array;

/// A struct or an interface block.
struct Aggregate {
    const Specifier* specifier = nullptr;
    Cond when;
    std::vector<Variable*> members;
    Fact<std::uint32_t> traits;
    /// Stands for the other structs that have the same name and members, and so are the same type. Mostly empty.
    Fact<Hash> twins{};
    Cond ends_unsized;
    Cond has_inner_unsized;
    /// Of members at any depth, and of structs inside each other.
    std::size_t total_members = 0;
    std::size_t depth = 0;

    [[nodiscard]] bool is_block() const { return specifier->body == Specifier::Body::block; }
};

inline bool Variable::is_block() const { return type->aggregate != nullptr && type->aggregate->is_block(); }

/// One header of a function, with or without a body.
struct Function {
    const Name* name = nullptr;
    std::uint32_t token = 0;
    std::uint32_t index = 0;
    const Specifier* specifier = nullptr;
    Fact<const Type*> returns;
    Fact<Hash> returns_qualified;
    Fact<std::string_view> returns_precision;
    std::vector<Variable*> parameters;

    Cond declared;
    Cond has_body;
    Fact<std::uint32_t> header_end;  ///< one past the `{` of its body
    Cond returns_value;
    Cond takes_void;
    /// The first header with the same parameter types, which stands for the function in the call graph.
    Fact<Function*> first;
    Cond defined;  ///< on a first header: some header of the function has a body
    Cond reached;  ///< on a first header
    /// The masks whose text must have it: on some driver `main` reaches it, or it matters without being called.
    Cond needed;
};

struct Symbol {
    enum class Kind : std::uint8_t { variable, structure, block_name, function, precision };

    Kind kind = Kind::variable;
    Cond when;  ///< shrinks as its scope ends in one set of variants after another
    std::uint32_t scope = 0;
    std::uint32_t token = 0;
    Hash hash = 0;  ///< what a second declaration of the name can tell about it
    Variable* variable = nullptr;
    const Aggregate* aggregate = nullptr;
    Function* function = nullptr;
    const Name* precision = nullptr;
};

struct Model {
    const Type* type(Type type);
    const Type* with_sizes(const Type& base, std::vector<Value> sizes);
    const Layout* layout(const Layout& layout);

    std::deque<Variable> variables;
    std::deque<Aggregate> aggregates;
    std::deque<Function> functions;
    std::deque<Symbol> symbols;
    /// The uniforms, buffers, inputs and outputs, in text order.
    std::vector<Variable*> interface;

private:
    std::unordered_map<Hash, Type> types_;
    std::unordered_map<Hash, Layout> layouts_;
};

}  // namespace shv::tool
