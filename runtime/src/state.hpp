// What a Library holds.
#pragma once

#include <deque>
#include <set>
#include <unordered_map>
#include <vector>

#include "defines.hpp"
#include "editions.hpp"
#include "tables.hpp"

namespace shv::detail {

/// The value of one uniform of one program. A name that has several types has a slot for each.
struct Slot {
    Uploader upload;
    std::vector<std::byte> bytes;
    /// The program's clock when it last changed; 0 until it is set.
    std::uint64_t changed_at = 0;
    /// One past the last element that has been set.
    std::uint32_t extent = 0;
    /// Where elements that were never set must keep the shader's initializer: which have been.
    std::vector<bool> is_set;
    std::uint32_t next_type = pack::none;
    Type type{};

    /// GL takes booleans as ints.
    [[nodiscard]] std::size_t element_size() const {
        return std::size_t{type.components()} * (type.scalar == Scalar::double_ ? 8 : 4);
    }
};

/// Where a variant has a slot's uniform.
struct Binding {
    int location = -1;
    std::uint32_t array_size = 0;  ///< 0 if it does not declare it
    int unit = -1;
};

/// One distinct text of a program, or a mask that has none.
struct LinkedProgram {
    enum class State : std::uint8_t { idle, compiling, linked, failed };

    State state = State::idle;
    bool was_used = false;
    bool is_uber = false;
    gl::Name name = 0;
    /// The bits of the mask that it has uniforms for.
    Mask bits_to_feed = 0;
    /// The program's clock when it was last given all values.
    std::uint64_t current_at = 0;
    std::vector<Binding> bindings;  ///< by slot
    std::vector<std::uint32_t> slots;

    std::uint32_t id = 0;
    Mask mask = 0;  ///< one of those that give it
    pack::Form form = pack::Form::plain;
    std::vector<gl::Name> shaders;
    std::string cache_key;  ///< set while it has yet to be stored
    std::string error;
};

struct ProgramState : EntryTable {
    LibraryState* library = nullptr;
    std::uint64_t clock = 0;
    /// The variant that was used last. It always has all the values.
    LinkedProgram* current = nullptr;
    Mask key_bits = 0;
    MaskTable<LinkedProgram> by_mask;
    /// What the slots of dynamic bits hold, and which slot each bit has.
    Mask bits_fed = 0;
    std::unordered_map<std::uint32_t, std::uint32_t> bit_slots;
    MaskTable<LinkedProgram> ubers;

    std::vector<Slot> slots;
    std::vector<Entry> entry_storage;
    std::unordered_map<std::uint64_t, LinkedProgram*> by_text;
    std::string name;
    /// Empty if a reload has taken the program away.
    std::optional<Editions> editions;
    bool has_slots = false;

    [[nodiscard]] Source source(bool is_uber) const;
};

struct OpenPack {
    std::vector<std::byte> bytes;
    pack::Reader reader;
    /// The library's handle for each uniform name of the pack. They differ once a reload has added or removed names.
    std::vector<std::uint32_t> handles;

    std::string open(Bytes source, const Options& options) {
        bytes.assign(source.begin(), source.end());
        const std::string error = reader.open(bytes);
        return error.empty() ? check_defines(reader, options) : error;
    }
};

struct LibraryState {
    LibraryState() = default;
    LibraryState(const LibraryState&) = delete;
    LibraryState& operator=(const LibraryState&) = delete;
    ~LibraryState();

    /// Makes `next` the pack, and gives handles to the programs and uniforms that are new in it.
    void adopt(OpenPack next);
    void report_once(std::string message);

    /// The state of a program with its slots ready, or of a stand-in whose only variant is an error.
    ProgramState& program(Program handle) {
        const bool known = handle.index < programs.size() && handle.interface_id == interface_id;
        return known && programs[handle.index]->has_slots ? *programs[handle.index] : open_program(handle);
    }
    ProgramState& open_program(Program handle);

    Gl gl;
    /// The variant that is known to be bound; always null without `exclusive_binding`.
    const LinkedProgram* bound = nullptr;
    bool has_context = false;
    Gl::Loader loader;
    Options options;
    OpenPack pack;
    /// Of the first pack, whose order of programs and uniforms the game's handles have.
    std::uint32_t interface_id = 0;
    std::vector<std::unique_ptr<ProgramState>> programs;
    ProgramState no_program;
    NameTable program_names;
    NameTable uniform_names;
    NameTable unknown_uniforms;
    /// Never shrinks, so that a Variant from before a reload stays safe to call.
    std::deque<LinkedProgram> variants;
    std::uint32_t last_id = 0;
    /// For the cost benchmark, whose timings each of these spoils.
    std::uint64_t fallback_uses = 0;
    std::uint32_t reloads = 0;
    std::uint32_t contexts_lost = 0;

    struct Queued {
        Program program;
        Mask mask;
    };
    std::deque<Queued> warm_up_queue;
    std::set<std::string, std::less<>> reported;
};

inline ProgramState& state_of(EntryTable& table) { return static_cast<ProgramState&>(table); }

Variant prepare(LibraryState& library, Program program, Mask mask);

}  // namespace shv::detail

/// The private parts of the public classes, for the runtime's own files.
struct shv::Access {
    static Variant variant(detail::EntryTable* program, detail::LinkedProgram* linked) { return {program, linked}; }
    static detail::EntryTable* program(const Variant& variant) { return variant.program_; }
    static detail::LinkedProgram* linked(const Variant& variant) { return variant.variant_; }
    static detail::LibraryState& state(Library& library) { return *library.state_; }
};
