#include "linker.hpp"
#include "values.hpp"

namespace shv {
namespace {

using detail::LibraryState;
using detail::LinkedProgram;
using detail::ProgramState;
using State = LinkedProgram::State;

LinkedProgram& add_variant(ProgramState& program, Mask mask) {
    LibraryState& library = *program.library;
    const pack::Reader& reader = library.pack.reader;
    std::string error;
    if (&program == &library.no_program) {
        error = "there is no such program in the pack; are the header and the pack from the same build?";
    } else {
        error = program.record ? reader.check_mask(*program.record, mask)
                               : "program " + program.name + " is no longer in the pack";
    }
    LinkedProgram* refused = nullptr;
    LinkedProgram*& variant =
        error.empty() ? program.by_text[detail::text_key({reader, *program.record}, mask)] : refused;
    if (variant == nullptr) {
        variant = &library.variants.emplace_back();
        variant->mask = mask & program.effect_bits;
        variant->bindings.resize(program.slots.size());
        variant->id = error.empty() ? ++library.last_id : 0;
        variant->state = error.empty() ? State::idle : State::failed;
        variant->error = std::move(error);
    }
    program.by_mask.add(mask & program.effect_bits, variant);
    return *variant;
}

enum class Patience : std::uint8_t { wait, if_ready };

[[gnu::noinline]] void advance(ProgramState& program, LinkedProgram& variant, Patience patience) {
    LibraryState& library = *program.library;
    if (variant.state == State::failed) return;
    if (!library.has_context) {
        variant.error = library.gl.load(library.loader);
        library.has_context = variant.error.empty();
        if (!library.has_context) return;
    }
    const detail::Source source{library.pack.reader, *program.record};
    const bool was_idle = variant.state == State::idle;
    if (was_idle) start_link(library, source, variant);
    // A driver that cannot say whether it is ready gets until the next call.
    const bool is_ready = (!was_idle || library.gl.compiles_in_parallel) && detail::is_ready(library.gl, variant);
    if ((patience == Patience::wait || is_ready) && finish_link(library, source, variant))
        bind_interface(program, variant);
}

LinkedProgram& obtain(ProgramState& program, Mask mask, Patience patience) {
    LinkedProgram* variant = program.by_mask.find(mask & program.effect_bits);
    if (variant == nullptr) [[unlikely]] {
        variant = &add_variant(program, mask);
    }
    if (variant->state != State::linked) [[unlikely]] {
        advance(program, *variant, patience);
    }
    return *variant;
}

LinkedProgram& bind(ProgramState& program, LinkedProgram& variant) {
    variant.was_used = true;
    if (variant.state != State::linked) return variant;
    LibraryState& library = *program.library;
    library.gl.UseProgram(variant.name);
    if (library.options.exclusive_binding) library.bound = &variant;
    program.current = &variant;
    if (variant.current_at != program.clock) bring_up_to_date(program, variant);
    return variant;
}

}  // namespace

Result<Library> Library::open(Bytes pack, std::function<void*(const char*)> loader, Options options) {
    detail::OpenPack opened;
    if (std::string error = opened.open(pack); !error.empty()) return {std::nullopt, std::move(error)};
    auto state = std::make_unique<LibraryState>();
    if (!loader) return {std::nullopt, "the loader is null"};
    if (std::string error = state->gl.load(loader); !error.empty()) return {std::nullopt, std::move(error)};
    state->has_context = true;
    state->loader = std::move(loader);
    state->options = std::move(options);
    state->interface_id = opened.reader.header().interface_id;
    state->no_program.library = state.get();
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

Variant Library::use(Program program, Mask mask) {
    ProgramState& state = state_->program(program);
    return {&state, &bind(state, obtain(state, mask, Patience::wait))};
}

Variant Library::try_use(Program program, Mask mask) {
    ProgramState& state = state_->program(program);
    return {&state, &bind(state, obtain(state, mask, Patience::if_ready))};
}

Variant Library::find(Program program, Mask mask) {
    ProgramState& state = state_->program(program);
    return {&state, &obtain(state, mask, Patience::wait)};
}

Variant Library::prepare(Program program, Mask mask) {
    ProgramState& state = state_->program(program);
    return {&state, &obtain(state, mask, Patience::if_ready)};
}

Values Library::values(Program program) { return {&state_->program(program), nullptr}; }

Values Library::hold_values(Program program) {
    ProgramState& state = state_->program(program);
    state.current = nullptr;
    return {&state, nullptr};
}

Program Library::program(std::string_view name) {
    const Program found{state_->program_names.find(name), state_->interface_id};
    if (found) return found;
    state_->report_once("the pack has no program '" + std::string(name) + "'");
    return {};
}

AnyUniform Library::uniform(std::string_view name) { return detail::look_up(state_->no_program, name); }

Result<Mask> Library::mask(std::string_view text) const {
    Mask mask = 0;
    if (std::string error = state_->pack.reader.parse_mask(text, mask); !error.empty())
        return {std::nullopt, std::move(error)};
    return mask;
}

void Library::context_lost() {
    state_->has_context = false;
    state_->bound = nullptr;
    for (const auto& program : state_->programs) {
        program->current = nullptr;
        for (auto& [text, variant] : program->by_text) unlink(nullptr, *variant);
        for (detail::Slot& slot : program->slots) slot.upload = {};
    }
}

}  // namespace shv
