#include "linker.hpp"
#include "slots.hpp"
#include "uploads.hpp"

namespace shv {
namespace {

using detail::LibraryState;
using detail::LinkedProgram;
using detail::ProgramState;
using State = LinkedProgram::State;

constexpr const char* no_such_program =
    "there is no such program in the pack; are the header and the pack from the same build?";

std::string why_no_variant(const ProgramState& program, Mask mask) {
    const LibraryState& library = *program.library;
    if (&program == &library.no_program) return no_such_program;
    if (!program.editions) return "program " + program.name + " is no longer in the pack";
    return library.pack->reader.check_mask(program.editions->main, mask);
}

[[gnu::noinline]] LinkedProgram& add_variant(ProgramState& program, Mask mask, bool is_uber) {
    LibraryState& library = *program.library;
    std::string error = why_no_variant(program, mask);
    LinkedProgram* refused = nullptr;
    LinkedProgram*& variant =
        error.empty() ? program.by_text[detail::text_key(program.source(is_uber), mask)] : refused;
    if (variant == nullptr) {
        variant = &program.add_variant(mask & program.key_bits);
        variant->is_uber = is_uber;
        variant->id = error.empty() ? ++library.last_id : 0;
        variant->state = error.empty() ? State::idle : State::failed;
        variant->error = std::move(error);
    }
    return *variant;
}

enum class Patience : std::uint8_t { wait, if_ready };

[[gnu::noinline]] void advance(ProgramState& program, LinkedProgram& variant, Patience patience) {
    LibraryState& library = *program.library;
    if (variant.state == State::failed) return;
    if (!library.has_context) {
        variant.error = library.gl.load(library.gl.loader);
        library.has_context = variant.error.empty();
        if (!library.has_context) return;
    }
    const detail::Source source = program.source(variant.is_uber);
    const bool was_idle = variant.state == State::idle;
    if (was_idle) start_link(library, source, variant);
    // A driver that cannot say whether it is ready gets until the next call.
    const bool is_ready = (!was_idle || library.gl.compiles_in_parallel) && detail::is_ready(library.gl, variant);
    if ((patience == Patience::wait || is_ready) && finish_link(library, source, variant))
        bind_interface(program, variant);
}

LinkedProgram& variant_for(ProgramState& program, Mask mask) {
    LinkedProgram* variant = program.by_mask.find(mask & program.key_bits);
    if (variant == nullptr) program.by_mask.add(mask & program.key_bits, variant = &add_variant(program, mask, false));
    return *variant;
}

/// The mask must be legal, and the program must have an uber form.
LinkedProgram& uber_for(ProgramState& program, Mask mask) {
    const Mask key = mask & program.editions->uber->mask();
    LinkedProgram* uber = program.ubers.find(key);
    if (uber == nullptr) program.ubers.add(key, uber = &add_variant(program, mask, true));
    return *uber;
}

LinkedProgram& obtain(ProgramState& program, LinkedProgram& variant, Patience patience) {
    if (variant.state != State::linked) advance(program, variant, patience);
    return variant;
}

bool has_uber(const ProgramState& program, const LinkedProgram& variant) {
    return variant.id != 0 && program.editions && program.editions->uber;
}

/// Binds a linked variant, whose GL name is `name`, and makes it the program's current one.
[[gnu::always_inline]] inline void bind(LibraryState& library, ProgramState& program, LinkedProgram& variant,
                                        detail::gl::Name name, Mask mask) {
    library.gl.UseProgram(name);
    library.note_bound(variant);
    if (((mask ^ program.bits_fed) & variant.bits_to_feed) != 0) [[unlikely]] {
        feed_bits(program, mask, variant.bits_to_feed);
    }
    program.current = variant.ticket;
    program.current_variant = &variant;
    catch_up(program, variant);
}

void bind(ProgramState& program, LinkedProgram& variant, Mask mask) {
    program.library->last_use = {};
    bind(*program.library, program, variant, variant.name, mask);
}

void prefetch([[maybe_unused]] const void* start, [[maybe_unused]] std::size_t lines) {
#ifdef __GNUC__
    for (std::size_t line = 0; line < lines; ++line) __builtin_prefetch(static_cast<const char*>(start) + 64 * line);
#endif
}

/// Where a program has an uber form, that stands in while the driver compiles the variant. Waiting is the last resort.
[[gnu::noinline]] LinkedProgram& use_slowly(ProgramState& program, Mask mask, Patience patience) {
    LibraryState& library = *program.library;
    LinkedProgram& variant = variant_for(program, mask);
    LinkedProgram* drawn = &variant;
    if (variant.id != 0) program.recorded.insert(mask & program.key_bits);
    const bool may_stand_in = variant.state != State::linked && has_uber(program, variant) &&
                              (library.gl.compiles_in_parallel || patience == Patience::if_ready);
    if (may_stand_in && obtain(program, variant, Patience::if_ready).state == State::compiling) {
        LinkedProgram& uber = obtain(program, uber_for(program, mask), Patience::if_ready);
        if (uber.state == State::linked) {
            drawn = &uber;
            ++library.fallback_uses;
        }
    }
    if (!may_stand_in || patience == Patience::wait) obtain(program, *drawn, patience);
    if (variant.state == State::linked)
        program.ready.add(mask & program.key_bits, {&variant, variant.singles.data(), variant.name});
    if (drawn->state == State::linked) bind(program, *drawn, mask);
    return *drawn;
}

[[gnu::noinline]] Variant use_unready(LibraryState& library, Program handle, Mask mask, Patience patience) {
    ProgramState& program = library.program(handle);
    return Access::variant(&program, use_slowly(program, mask, patience).ticket);
}

[[gnu::always_inline]] inline Variant use(LibraryState& library, Program handle, Mask mask, Patience patience) {
    LibraryState::LastUse& last = library.last_use;
    if (last.is_of(handle) && last.mask == mask) {
        ProgramState& program = *last.program;
        LinkedProgram& variant = *last.variant;
        library.gl.UseProgram(last.name);
        library.note_bound(variant);
        catch_up(program, variant);
        return Access::variant(&program, variant.ticket);
    }
    if (ProgramState* program = library.find_program(handle)) [[likely]] {
        if (const detail::Ready& ready = program->ready.find(mask & program->key_bits)) [[likely]] {
            LinkedProgram& variant = *ready.variant;
            prefetch(&variant, 2);
            prefetch(ready.singles, 4);
            last = {handle, mask, program, &variant, ready.name};
            bind(library, *program, variant, ready.name, mask);
            return Access::variant(program, variant.ticket);
        }
    }
    return use_unready(library, handle, mask, patience);
}

/// With no variant to carry the error, a handle that the library has not already reported is reported here.
[[gnu::noinline]] ProgramState& open_for_values(LibraryState& library, Program handle) {
    ProgramState& program = library.program(handle);
    if (&program == &library.no_program && (handle || handle.interface_id != library.interface_id))
        library.report_once(no_such_program);
    return program;
}

ProgramState& program_for_values(LibraryState& library, Program handle) {
    if (library.last_use.is_of(handle)) return *library.last_use.program;
    ProgramState* program = library.find_program(handle);
    return program != nullptr && program->has_slots ? *program : open_for_values(library, handle);
}

Result<Mask> read_mask(const pack::Reader& reader, pack::Range<pack::Effect> effects, std::string_view text) {
    Mask mask = 0;
    if (std::string error = reader.parse_mask(effects, text, mask); !error.empty())
        return {std::nullopt, std::move(error)};
    return mask;
}

}  // namespace

Result<Library> Library::open(Bytes pack, std::function<void*(const char*)> loader, Options options) {
    detail::OpenPack opened;
    if (std::string error = opened.open(pack, options); !error.empty()) return {std::nullopt, std::move(error)};
    auto state = std::make_unique<LibraryState>();
    if (!loader) return {std::nullopt, "the loader is null"};
    if (std::string error = state->gl.load(std::move(loader)); !error.empty()) return {std::nullopt, std::move(error)};
    state->has_context = true;
    state->options = std::move(options);
    if (state->options.exclusive_binding) state->as_binder = state.get();
    state->adopt(std::move(opened));
    return Library(std::move(state));
}

Result<Library> Library::create(Bytes pack, Loader loader, Options options) {
    return open(pack, loader, std::move(options));
}

Result<Library> Library::create(Bytes pack, void (*(*loader)(const char*))(), Options options) {
    detail::Gl::Loader adapted;
    if (loader != nullptr) adapted = [loader](const char* name) { return reinterpret_cast<void*>(loader(name)); };
    return open(pack, std::move(adapted), std::move(options));
}

Library::Library(std::unique_ptr<LibraryState> state) : state_(std::move(state)) {}
Library::Library(Library&& other) noexcept = default;
Library& Library::operator=(Library&& other) noexcept = default;
Library::~Library() = default;

Variant Library::use(Program program, Mask mask) { return shv::use(*state_, program, mask, Patience::wait); }

Variant Library::try_use(Program program, Mask mask) { return shv::use(*state_, program, mask, Patience::if_ready); }

Variant Library::use_uber(Program program, Mask mask) {
    ProgramState& state = state_->program(program);
    if (!has_uber(state, variant_for(state, mask))) return use(program, mask);
    LinkedProgram& uber = obtain(state, uber_for(state, mask), Patience::wait);
    if (uber.state == State::linked) bind(state, uber, mask);
    return {&state, uber.ticket};
}

Variant Library::find(Program program, Mask mask) {
    ProgramState& state = state_->program(program);
    return {&state, obtain(state, variant_for(state, mask), Patience::wait).ticket};
}

Variant Library::prepare(Program program, Mask mask) { return detail::prepare(*state_, program, mask); }

Variant detail::prepare(LibraryState& library, Program program, Mask mask) {
    ProgramState& state = library.program(program);
    LinkedProgram& variant = obtain(state, variant_for(state, mask), Patience::if_ready);
    if (has_uber(state, variant) && library.gl.compiles_in_parallel)
        obtain(state, uber_for(state, mask), Patience::if_ready);
    return Access::variant(&state, variant.ticket);
}

Values Library::values(Program program) { return {&program_for_values(*state_, program), detail::last_used}; }

Program Library::program(std::string_view name) {
    const std::uint32_t index = state_->program_names.find(name);
    if (index != detail::NameTable::none) return {index, state_->programs[index]->interface_id};
    state_->report_once("the pack has no program '" + std::string(name) + "'");
    return {index, state_->interface_id};
}

AnyUniform Library::uniform(std::string_view name) { return detail::look_up(state_->no_program, name); }

Result<Mask> Library::mask(std::string_view text) const {
    return read_mask(state_->pack->reader, state_->pack->reader.header().effects, text);
}

Result<Mask> Library::mask(Program program, std::string_view text) const {
    const ProgramState& state = state_->program(program);
    if (!state.editions) return {std::nullopt, why_no_variant(state, 0)};
    return read_mask(state_->pack->reader, state.editions->main.effects, text);
}

std::string_view Library::target(Program program) const {
    const ProgramState& state = state_->program(program);
    return state.editions ? state_->pack->reader[state.editions->main.target] : "";
}

void Library::context_lost() {
    state_->has_context = false;
    state_->bound = nullptr;
    state_->last_use = {};
    ++state_->contexts_lost;
    for (const auto& program : state_->programs) {
        program->forget_current();
        program->ready = {};
        for (auto& [text, variant] : program->by_text) unlink(nullptr, *variant);
    }
}

}  // namespace shv
