// What a Library holds.
#pragma once

#include <atomic>
#include <deque>
#include <map>
#include <set>
#include <unordered_map>
#include <vector>

#include "defines.hpp"
#include "editions.hpp"
#include "tables.hpp"

namespace shv::detail {

/// The tickets that stand for no variant: that of held values, that of `Library::values`, and `current` before a `use`.
constexpr Ticket held = SHV_DETAIL_HELD;
constexpr Ticket last_used = 1;
constexpr Ticket no_ticket = 2;

/// The value of one uniform of one program. A name that has several types has a slot for each.
struct Slot {
    Type type{};
    std::uint32_t name = 0;  ///< the index in its handle
    std::uint32_t next_type = pack::none;
    /// The most elements that a variant can have. A reload may lower it, even to 0, and keeps the values.
    std::uint32_t length = 0;
    /// One past the last element that has been set.
    std::uint32_t extent = 0;
    bool has_initializer = false;
    /// Counts the changes of an array.
    std::uint64_t version = 0;
    std::vector<std::byte> bytes{};
    std::vector<bool> is_set{};  ///< by element
    /// Of a sampler or image, by element: the last unit that the driver had, which an invalid one does not replace.
    std::map<std::uint32_t, int> valid_units{};

    /// GL takes booleans as ints.
    [[nodiscard]] std::size_t element_size() const {
        return std::size_t{type.components()} * (type.scalar == Scalar::double_ ? 8 : 4);
    }
};

/// For a uniform that does not start at zero: one with an initializer, a sampler or an image.
struct Preset {
    std::string gl_name;
    int unit_count = 0;
    /// By element: whether the shadow has what GL has. The runtime does not know an initializer's value.
    std::vector<bool> is_known{};
    std::map<std::uint32_t, int> locations{};  ///< of the elements that have been asked for
};

/// What `use` needs of a slot, whichever the variant. What differs between variants is in their `singles`, which keeps
/// the cache lines of a draw few.
struct Route {
    const std::byte* value = nullptr;
    void* upload = nullptr;  ///< a glUniform function
    /// In a variant's `singles`: the location, and after it the shadow of one element.
    std::size_t offset = 0;
};

/// Where a variant has a slot's uniform.
struct Binding {
    Uploader upload;
    int location = -1;
    std::uint32_t array_size = 0;  ///< 0 if it does not declare it
    int unit = -1;
    std::uint64_t version = 0;      ///< the slot's, when they were last compared
    std::vector<std::byte> shadow;  ///< unless that is in `singles`
    std::unique_ptr<Preset> preset;
};

/// 64 slots, by what they hold in a variant: each that has a location has a bit in one of these. The commonest single
/// values have code of their own.
struct SlotKinds {
    std::uint64_t scalars = 0;
    std::uint64_t pairs = 0;
    std::uint64_t triples = 0;
    std::uint64_t quads = 0;
    std::uint64_t matrices3 = 0;
    std::uint64_t matrices4 = 0;
    std::uint64_t others = 0;
};

/// One distinct text of a program, or a mask that has none.
struct alignas(64) LinkedProgram {
    enum class State : std::uint8_t { idle, compiling, linked, failed };

    /// Its place in `ProgramState::variants`, and above that a number that the place has not had before.
    Ticket ticket = no_ticket;
    State state = State::idle;
    bool is_uber = false;
    bool was_drawn = false;  ///< by the warm-up
    gl::Name name = 0;
    /// The bits of the mask that it has uniforms for.
    Mask bits_to_feed = 0;
    /// The program's `changes` when it last had all values but the marked ones.
    std::uint64_t changes_seen = 0;
    std::vector<std::byte> singles;
    SlotKinds kinds;  ///< of the first 64 slots
    std::vector<SlotKinds> more_kinds;
    std::vector<Binding> bindings;  ///< by slot, once it is linked

    std::uint32_t id = 0;
    Mask mask = 0;  ///< one of those that give it
    pack::Form form = pack::Form::plain;
    std::vector<gl::Name> shaders;
    std::string cache_key;  ///< set while it has yet to be stored
    std::string error;
};

/// A linked variant, with what `use` needs of it first. While GL binds the program, the rest comes into the cache.
struct Ready {
    LinkedProgram* variant = nullptr;
    const std::byte* singles = nullptr;
    gl::Name name = 0;

    explicit operator bool() const { return variant != nullptr; }
};

struct ProgramState : shv_detail_table {
    ProgramState() : shv_detail_table{nullptr, no_ticket, 0, {}} {}

    LibraryState* library = nullptr;
    std::uint32_t interface_id = 0;  ///< in its handle
    std::uint32_t marks_in_use = 0;
    bool has_slots = false;
    LinkedProgram* current_variant = nullptr;
    /// Goes up whenever values go to the current variant, which the others then lack.
    std::uint64_t changes = 1;
    std::vector<Route> routes;  ///< by slot
    Mask key_bits = 0;
    /// The masks that `use` has nothing to do for but bind: they are recorded, and their variant is linked.
    MaskTable<Ready> ready;
    /// What the slots of dynamic bits hold, and which slot each bit has.
    Mask bits_fed = 0;
    std::map<std::uint32_t, std::uint32_t> bit_slots;

    std::vector<Slot> slots;
    std::size_t singles_size = 0;
    std::vector<shv_detail_cell> cell_storage;
    /// Null where a reload has taken one away.
    std::vector<std::unique_ptr<LinkedProgram>> variants;
    std::size_t first_free = 0;
    MaskTable<LinkedProgram*> by_mask;
    MaskTable<LinkedProgram*> ubers;
    std::unordered_map<std::uint64_t, LinkedProgram*> by_text;
    std::set<Mask> recorded;
    std::string name;
    /// Empty if a reload has taken the program away.
    std::optional<Editions> editions;

    [[nodiscard]] Source source(bool is_uber) const;

    LinkedProgram& add_variant(Mask mask);
    /// Deletes its GL program too.
    void remove_variant(LinkedProgram& variant);
    /// A variant that has failed, and says why, if the ticket is no longer or never was a variant's.
    [[nodiscard]] LinkedProgram& variant(Ticket ticket) const;

    void forget_current() {
        current = no_ticket;
        current_variant = nullptr;
    }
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
    LibraryState();
    LibraryState(const LibraryState&) = delete;
    LibraryState& operator=(const LibraryState&) = delete;
    ~LibraryState();

    /// Makes `next` the pack, and gives handles to the programs and uniforms that are new in it.
    void adopt(OpenPack next);
    void report_once(std::string message);

    /// The game's header knows the names of the first pack. Another library may number later ones differently.
    [[nodiscard]] AnyUniform uniform_handle(std::uint32_t index) const {
        const bool is_new = index >= first_pack->handles.size() && index != NameTable::none;
        return {index, 0, is_new ? own_id : interface_id};
    }

    /// Null for a handle of another pack.
    [[nodiscard]] ProgramState* find_program(Program handle) const {
        const bool is_known =
            handle.index < programs.size() && handle.interface_id == programs[handle.index]->interface_id;
        return is_known ? programs[handle.index].get() : nullptr;
    }
    /// The state of a program with its slots ready, or of a stand-in whose only variant is an error.
    ProgramState& program(Program handle) {
        ProgramState* found = find_program(handle);
        return found != nullptr && found->has_slots ? *found : open_program(found);
    }
    ProgramState& open_program(ProgramState* found);

    /// Several libraries may bind programs in one context, so they share the knowledge of which did so last. Without
    /// `exclusive_binding` that is nobody, and threads do not write to it.
    void note_bound(const LinkedProgram& variant) {
        bound = &variant;
        if (last_binder.load(std::memory_order_relaxed) != as_binder)
            last_binder.store(as_binder, std::memory_order_relaxed);
    }
    [[nodiscard]] bool is_surely_bound(const LinkedProgram& variant) const {
        return bound == &variant && last_binder.load(std::memory_order_relaxed) == this;
    }
    static inline std::atomic<const LibraryState*> last_binder;
    const LibraryState* as_binder = nullptr;
    const LinkedProgram* bound = nullptr;

    /// The last `use`, if the same call would find the same variant. Sorted draws mostly repeat it.
    struct LastUse {
        Program handle;
        Mask mask = 0;
        ProgramState* program = nullptr;
        LinkedProgram* variant = nullptr;
        gl::Name name = 0;

        [[nodiscard]] bool is_of(Program other) const {
            return std::memcmp(&handle, &other, sizeof other) == 0 && program != nullptr;
        }
    };
    LastUse last_use;

    Gl gl;
    bool has_context = false;
    Options options;
    std::shared_ptr<const OpenPack> pack;
    /// The game's handles and masks are taken to be of this one.
    std::shared_ptr<const OpenPack> first_pack;
    std::uint32_t interface_id = 0;
    std::uint32_t own_id = 0;
    std::vector<std::unique_ptr<ProgramState>> programs;
    ProgramState no_program;
    NameTable program_names;
    NameTable uniform_names;
    NameTable unknown_uniforms;
    /// What a ticket from before a reload stands for, and one that is only for values.
    LinkedProgram retired;
    LinkedProgram no_variant;
    std::uint32_t last_ticket = 0;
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

inline ProgramState& state_of(shv_detail_table& table) { return static_cast<ProgramState&>(table); }

inline LinkedProgram& ProgramState::variant(Ticket ticket) const {
    const auto place = static_cast<std::uint32_t>(ticket);
    if (place < variants.size() && variants[place] && variants[place]->ticket == ticket) return *variants[place];
    return ticket <= no_ticket ? library->no_variant : library->retired;
}

Variant prepare(LibraryState& library, Program program, Mask mask);

}  // namespace shv::detail

/// The private parts of the public classes, for the runtime's own files.
struct shv::Access {
    static Variant variant(shv_detail_table* program, detail::Ticket ticket) { return {program, ticket}; }
    static shv_detail_table* program(const Values& values) { return values.program_; }
    static detail::Ticket ticket(const Values& values) { return values.ticket_; }
    static detail::LibraryState& state(Library& library) { return *library.state_; }
};
