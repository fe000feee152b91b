// The pack: all variants of all programs of a project. It is the only thing that the tool and the runtime share.
//
// A pack is a Header, the number of its sections, a SectionSize for each, and then one array of records for each, in
// order and without gaps. Every field is a little-endian 32-bit word. Records refer to each other by index, so a pack
// is read where it lies.
//
// The format grows without a new version, in two ways: a section may be added at the end of `Sections`, and a field at
// the end of a record. A section that a pack lacks reads as empty and a field as zero, so zero must mean what held
// before the field was there. A reader skips what it does not know. Format 2 differs only in having a bare count for
// each of its twenty sections.
//
// Nothing is stored per variant. Text and reflection are records with a condition, `when`, and a variant is the
// records whose condition holds for its mask. A table of variants would need no evaluation, but has 2^40 rows.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <string_view>
#include <tuple>

namespace shv::pack {

static_assert(std::endian::native == std::endian::little);

constexpr std::array<char, 8> magic{'S', 'H', 'V', 'P', 'A', 'C', 'K', '\n'};
constexpr std::uint32_t format_version = 3;
constexpr std::uint32_t oldest_format_version = 2;

enum class Stage : std::uint32_t { vertex, tess_control, tess_evaluation, geometry, fragment, compute };
constexpr std::array<std::string_view, 6> stage_names{"vertex",   "tess_control", "tess_evaluation",
                                                      "geometry", "fragment",     "compute"};

constexpr std::string_view name_of(Stage stage) { return stage_names[static_cast<std::size_t>(stage)]; }

constexpr std::optional<Stage> stage_named(std::string_view name) {
    for (std::uint32_t i = 0; i < stage_names.size(); ++i) {
        if (stage_names[i] == name) return static_cast<Stage>(i);
    }
    return {};
}

/// Stands for a location, unit or file that is not there.
constexpr std::uint32_t none = ~std::uint32_t{0};

/// Bytes of the `char` section.
struct String {
    std::uint32_t offset = 0;
    std::uint32_t size = 0;
};

/// Records of another section.
template <class Record>
struct Range {
    std::uint32_t first = 0;
    std::uint32_t count = 0;

    bool operator==(const Range&) const = default;
};

/// 0 is never, 1 is always, and n is the Node at index n - 2.
struct When {
    std::uint32_t node = 0;
};

/// Go on with `on` if the mask has `bit`, else with `off`. Both come earlier in the section, so a walk ends.
struct Node {
    std::uint32_t bit;
    When off;
    When on;
};

// Each record lists its `links`: the fields that point into other sections. They are checked when a pack is opened,
// and followed when records are copied from one pack to another.

struct EffectValue {
    String text;  ///< "false" where it leaves the macro undefined
    std::uint32_t is_defined;

    auto links() { return std::tie(text); }
};

/// How a shader sees an effect: as a macro for `#ifdef`, as a constant for `if`, or as a uniform for `if`.
enum class Mode : std::uint32_t { define, constant, dynamic };
constexpr std::array<std::string_view, 3> mode_names{"define", "constant", "dynamic"};

constexpr std::string_view name_of(Mode mode) { return mode_names[static_cast<std::size_t>(mode)]; }

struct Effect {
    String name;
    std::uint32_t bit;
    std::uint32_t width;
    Mode mode;
    String macros;              ///< separated by spaces
    Range<EffectValue> values;  ///< empty for an on/off effect

    [[nodiscard]] constexpr std::uint64_t mask() const { return ((std::uint64_t{1} << width) - 1) << bit; }
    auto links() { return std::tie(name, macros, values); }
};

/// A rule, or a condition of the reflection, as a C expression over effects.
struct Expression {
    String text;
    When holds;

    auto links() { return std::tie(text, holds); }
};

/// A macro whose value the game chooses. In an edition `at_maximum` the text has a `#define` of this prefix and its
/// name, as its maximum or else its default. `Reader::describe` reads the record.
constexpr std::string_view runtime_define_prefix = "SHV_VALUE_";
struct RuntimeDefine {
    String name;
    std::uint32_t usual;  ///< the default where `text` is empty
    std::uint32_t most;   ///< the bits of a `float` if that is its type; `none` if it has no maximum
    String type;          ///< as in GLSL; empty for `int`
    String text;          ///< the default, as one operand in GLSL

    auto links() { return std::tie(name, type, text); }
};

/// A source file, by its path from the project file.
struct File {
    String path;

    auto links() { return std::tie(path); }
};

/// A uniform's name. Its index is the project-wide handle; the section is sorted.
struct UniformName {
    String text;

    auto links() { return std::tie(text); }
};

/// The ways to write one variant's text.
enum class Form : std::uint32_t {
    portable,  ///< any driver takes it: assigned locations and bindings stand behind `#if`
    plain,     ///< without assigned locations and bindings, unless the version itself has them
    located,   ///< with locations
    bound,     ///< with locations and bindings
};
constexpr std::uint32_t every_form = 0xF;
constexpr std::uint32_t bit_of(Form form) { return 1U << static_cast<std::uint32_t>(form); }

/// A piece of text. Each line break in it starts the next line of `file`; the first starts `line`.
struct Fragment {
    When when;
    String text;
    std::uint32_t forms;
    std::uint32_t file;
    std::uint32_t line;

    auto links() { return std::tie(when, text); }
};

struct Port;

struct StageText {
    Stage stage;
    Range<Fragment> fragments;
    /// What it passes to the next stage. `array_size` counts locations, and only the author's own are given.
    Range<Port> varyings;

    auto links() { return std::tie(fragments, varyings); }
};

/// What a driver must have for a form. Without such a record the variant has only the portable and plain forms.
struct Requirement {
    When when;
    Form form;
    std::uint32_t es_version;  ///< such as 310, for an OpenGL ES context of at least 3.1; else 0
    String extensions;         ///< separated by spaces

    auto links() { return std::tie(when, extensions); }
};

enum Flag : std::uint32_t {
    depends_on_driver = 1U << 0,  ///< only some drivers declare it, or its size is up to the driver
    is_storage = 1U << 1,         ///< a `buffer` block
    is_row_major = 1U << 2,
    is_fixed = 1U << 3,  ///< the author's own text sets its unit, binding or location
    has_initializer = 1U << 4,
    is_first_element = 1U << 5,  ///< GL's name for the block ends in [0]
};

constexpr std::uint32_t most_array_size = 1U << 16;

struct Uniform {
    When when;
    std::uint32_t name;  ///< a UniformName
    String type;
    std::uint32_t array_size;
    std::uint32_t location;
    std::uint32_t unit;
    std::uint32_t flags;
    std::uint32_t effect_bit;  ///< the bit of the mask that this `bool` stands for, or `none`
    String gl_name;            ///< differs from the name if the target reserves a word in that
    When unused;               ///< where `main` does not reach it

    auto links() { return std::tie(when, type, gl_name, unused); }
};

struct Member {
    When when;
    String name;
    String type;
    std::uint32_t array_size;  ///< 0 for an array whose size the buffer decides
    std::uint32_t offset;
    std::uint32_t array_stride;
    std::uint32_t matrix_stride;
    std::uint32_t top_level_stride;  ///< of the array of structs that it is in, in a storage block
    std::uint32_t flags;

    auto links() { return std::tie(when, name, type); }
};

struct BlockSize {
    When when;
    std::uint32_t bytes;

    auto links() { return std::tie(when); }
};

struct Block {
    When when;
    String name;
    std::uint32_t binding;
    std::uint32_t flags;
    Range<BlockSize> sizes;
    Range<Member> members;
    When unused;

    auto links() { return std::tie(when, name, sizes, members, unused); }
};

/// An input or output of a stage.
struct Port {
    When when;
    String name;
    String type;
    std::uint32_t array_size;
    std::uint32_t location;
    std::uint32_t flags;
    String gl_name;
    When unused;

    auto links() { return std::tie(when, name, type, gl_name, unused); }
};

struct Share {
    When when;
    std::uint32_t amount;

    auto links() { return std::tie(when); }
};

/// A variant uses the sum of its shares of a resource.
struct Usage {
    String what;
    std::uint32_t limit;
    std::uint32_t is_stated;  ///< by the project, and not only guaranteed by the version
    Range<Share> shares;

    auto links() { return std::tie(what, shares); }
};

/// A 64-bit number, low word first.
struct Wide {
    std::array<std::uint32_t, 2> words{};

    static constexpr Wide of(std::uint64_t number) {
        return {{static_cast<std::uint32_t>(number), static_cast<std::uint32_t>(number >> 32)}};
    }
    constexpr std::uint64_t operator*() const { return std::uint64_t{words[1]} << 32 | words[0]; }
};

enum EditionFlag : std::uint32_t {
    for_es = 1U << 0,
    for_compatibility = 1U << 1,
    is_uber = 1U << 2,     ///< its constant effects are dynamic
    at_maximum = 1U << 3,  ///< it takes run-time defines at any value, and is reflected at their largest
};

/// All variants of a program for one target.
struct Edition {
    String name;            ///< of the program
    String target;          ///< empty if the project lists none
    std::uint32_t version;  ///< of the target
    std::uint32_t flags;
    Range<Effect> effects;  ///< the project's and the program's own, by bit
    Range<Expression> rules;
    Range<RuntimeDefine> defines;
    String dynamic_mask;
    Wide effect_bits;   ///< those that can change its text
    Wide dynamic_bits;  ///< those that it reads while it runs
    When legal;         ///< on both: some setting of the other bits satisfies the rules
    Wide variants;
    Range<StageText> stages;
    Range<Requirement> requirements;
    Range<Uniform> uniforms;
    Range<Block> blocks;
    Range<Port> attributes;
    Range<Port> outputs;
    Range<Usage> usages;
    Range<Expression> conditions;  ///< those of the reflection that have a short form

    [[nodiscard]] constexpr std::uint64_t mask() const { return *effect_bits; }
    /// Whether it is the one that people mean by the program and target.
    [[nodiscard]] constexpr bool is_main() const { return (flags & (is_uber | at_maximum)) == 0; }
    auto links() {
        return std::tie(name, target, effects, rules, defines, dynamic_mask, legal, stages, requirements, uniforms,
                        blocks, attributes, outputs, usages, conditions);
    }
};

struct Program {
    String name;
    Range<Edition> editions;  ///< by target in the project's order, and for each the main one first

    auto links() { return std::tie(name, editions); }
};

/// The sections in file order, each known by its record type. Programs are sorted by name.
template <template <class> class Holder>
using Sections =
    std::tuple<Holder<Node>, Holder<EffectValue>, Holder<Effect>, Holder<Expression>, Holder<RuntimeDefine>,
               Holder<File>, Holder<UniformName>, Holder<Fragment>, Holder<StageText>, Holder<Requirement>,
               Holder<Uniform>, Holder<Member>, Holder<BlockSize>, Holder<Block>, Holder<Port>, Holder<Share>,
               Holder<Usage>, Holder<Edition>, Holder<Program>, Holder<char>>;
constexpr std::size_t section_count = std::tuple_size_v<Sections<Range>>;

struct Header {
    std::array<char, 8> magic;
    std::uint32_t version;
    Wide checksum;  ///< XXH3-64 of every byte after this field
    /// Stands for the effects, programs and uniform names: packs with the same id take the same generated header.
    std::uint32_t interface_id;
    String name;
    Range<Effect> effects;  ///< those of the whole project
    Range<Expression> rules;

    auto links() { return std::tie(name, effects, rules); }
};

struct SectionSize {
    std::uint32_t count = 0;
    std::uint32_t record_size = 0;
};

constexpr std::size_t checksummed_from = 20;

}  // namespace shv::pack
