// The pack: all variants of all programs of a project. It is the only thing that the tool and the runtime share.
//
// A pack is a Header, then one array of records for each Section, in order and without gaps. Every field is a
// little-endian 32-bit word. Records refer to each other by index, so a pack is read where it lies.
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
constexpr std::uint32_t format_version = 1;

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

/// The text of one of an effect's values; "false" where it leaves the macro undefined.
struct EffectValue {
    String text;
};

struct Effect {
    String name;
    std::uint32_t bit;
    std::uint32_t width;
    Range<EffectValue> values;  ///< empty for an on/off effect
};

struct Rule {
    String text;
    When holds;
};

/// A source file, by its path from the project file.
struct File {
    String path;
};

/// A uniform's name. Its index is the project-wide handle; the section is sorted.
struct UniformName {
    String text;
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
};

struct StageText {
    Stage stage;
    Range<Fragment> fragments;
};

/// What a driver must have for a form. Without such a record the variant has only the portable and plain forms.
struct Requirement {
    When when;
    Form form;
    std::uint32_t es_version;  ///< such as 310, for an OpenGL ES context of at least 3.1; else 0
    String extensions;         ///< separated by spaces
};

enum Flag : std::uint32_t {
    depends_on_driver = 1U << 0,  ///< only some drivers declare it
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
};

struct BlockSize {
    When when;
    std::uint32_t bytes;
};

struct Block {
    When when;
    String name;
    std::uint32_t binding;
    std::uint32_t flags;
    Range<BlockSize> sizes;
    Range<Member> members;
};

/// A vertex attribute or a fragment output.
struct Port {
    When when;
    String name;
    String type;
    std::uint32_t array_size;
    std::uint32_t location;
    std::uint32_t flags;
};

struct Program {
    String name;
    std::array<std::uint32_t, 2> effect_bits;  ///< the bits that matter to it, low word first
    When legal;                                ///< on those bits: some setting of the others satisfies the rules
    Range<StageText> stages;
    Range<Requirement> requirements;
    Range<Uniform> uniforms;
    Range<Block> blocks;
    Range<Port> attributes;
    Range<Port> outputs;

    [[nodiscard]] constexpr std::uint64_t mask() const { return std::bit_cast<std::uint64_t>(effect_bits); }
};

/// The sections in file order, each known by its record type. Programs are sorted by name.
template <template <class> class Holder>
using Sections =
    std::tuple<Holder<Node>, Holder<EffectValue>, Holder<Effect>, Holder<Rule>, Holder<File>, Holder<UniformName>,
               Holder<Fragment>, Holder<StageText>, Holder<Requirement>, Holder<Uniform>, Holder<Member>,
               Holder<BlockSize>, Holder<Block>, Holder<Port>, Holder<Program>, Holder<char>>;
constexpr std::size_t section_count = std::tuple_size_v<Sections<Range>>;

struct Header {
    std::array<char, 8> magic;
    std::uint32_t version;
    std::array<std::uint32_t, 2> checksum;  ///< XXH3-64 of every byte after this field
    /// Stands for the effects, programs and uniform names: packs with the same id take the same generated header.
    std::uint32_t interface_id;
    String name;
    std::array<std::uint32_t, section_count> counts;
};

constexpr std::size_t checksummed_from = 20;

}  // namespace shv::pack
