#include "blank_draw.hpp"
#include "uploads.hpp"

namespace shv {
namespace {

void draw_once(detail::LibraryState::Queued queued, const Variant& handle, const Library::WarmUpDraw& draw) {
    detail::ProgramState& program = detail::state_of(*Access::program(handle));
    const detail::Gl& gl = program.library->gl;
    detail::LinkedProgram& variant = program.variant(Access::ticket(handle));
    if (!draw && std::exchange(variant.was_drawn, true)) return;
    const auto previous = static_cast<detail::gl::Name>(gl.integer(detail::gl::current_program));
    gl.UseProgram(variant.name);
    if (draw) {
        // No library may count on what it has bound, neither within the callback nor after a `use` in it.
        detail::LibraryState::last_binder = nullptr;
        bring_up_to_date(program, variant, detail::all_slots);
        draw(queued.program, queued.mask, handle);
        detail::LibraryState::last_binder = nullptr;
    } else {
        draw_blank(gl, program.source(false), variant);
    }
    gl.UseProgram(previous);
}

}  // namespace

std::string Library::recorded() const {
    const pack::Reader& reader = state_->pack->reader;
    std::set<std::string> lines;
    for (const auto& program : state_->programs) {
        for (const Mask mask : program->recorded) {
            if (program->editions && reader.holds(program->editions->main.legal, mask))
                lines.insert(reader.variant_line(program->editions->main, mask & program->key_bits) + '\n');
        }
    }
    std::string list;
    for (const std::string& line : lines) list += line;
    return list;
}

void Library::queue_warm_up(std::string_view recorded) {
    const pack::Reader& reader = state_->pack->reader;
    for (const auto& listed : reader.parse_variant_list(recorded)) {
        std::string error = listed.error;
        const Program handle = error.empty() ? program(reader[reader.edition(listed.program).name]) : Program();
        if (error.empty()) error = reader.check_mask(state_->programs[handle.index]->editions->main, listed.mask);
        if (error.empty()) {
            state_->warm_up_queue.push_back({handle, listed.mask});
        } else {
            state_->report_once("line " + std::to_string(listed.line) +
                                " of the recorded variants is skipped: " + error);
        }
    }
}

std::size_t Library::warm_up(std::chrono::microseconds budget, const WarmUpDraw& draw) {
    using Clock = std::chrono::steady_clock;
    // Enough to keep the driver's threads busy, and few enough that a variant which a frame needs does not wait long.
    constexpr std::size_t most_in_flight = 8;
    const Clock::time_point start = Clock::now();
    auto& queue = state_->warm_up_queue;
    Clock::duration longest_step{};
    for (std::size_t in_flight = 0; in_flight < std::min(queue.size(), most_in_flight);) {
        const Clock::time_point before = Clock::now();
        const auto next = queue.begin() + static_cast<std::ptrdiff_t>(in_flight);
        const Variant variant = prepare(next->program, next->mask);
        if (variant.pending()) {
            ++in_flight;
        } else {
            const detail::LibraryState::Queued done = *next;
            queue.erase(next);
            variant ? draw_once(done, variant, draw) : state_->report_once(variant.error());
        }
        // A step cannot be cut short, so stop when another like the longest would not fit.
        const Clock::time_point after = Clock::now();
        longest_step = std::max(longest_step, after - before);
        if (after - start + longest_step >= budget) break;
    }
    return queue.size();
}

}  // namespace shv
