#include "state.hpp"

namespace shv {

std::string Library::recorded() const {
    std::set<std::string> lines;
    for (const auto& program : state_->programs) {
        for (const auto& [text, variant] : program->by_text) {
            if (variant->was_used && program->editions)
                lines.insert(program->name + ": " +
                             state_->pack.reader.mask_names(program->editions->main.effects, variant->mask) + '\n');
        }
    }
    std::string list;
    for (const std::string& line : lines) list += line;
    return list;
}

void Library::queue_warm_up(std::string_view recorded) {
    const pack::Reader& reader = state_->pack.reader;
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

std::size_t Library::warm_up(std::chrono::microseconds budget) {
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
            if (!variant) state_->report_once(variant.error());
            queue.erase(next);
        }
        // A step cannot be cut short, so stop when another like the longest would not fit.
        const Clock::time_point after = Clock::now();
        longest_step = std::max(longest_step, after - before);
        if (after - start + longest_step >= budget) break;
    }
    return queue.size();
}

}  // namespace shv
