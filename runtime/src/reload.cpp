#include "linker.hpp"

namespace shv {
namespace {

using detail::LibraryState;
using detail::LinkedProgram;
using detail::ProgramState;
using State = LinkedProgram::State;

/// The game has the old masks compiled in, so effects may be added but must keep their bits and values.
std::string moved_effect(const pack::Reader& old, pack::Range<pack::Effect> old_effects, const pack::Reader& next,
                         pack::Range<pack::Effect> next_effects) {
    for (const pack::Effect before : old[old_effects]) {
        for (const pack::Effect after : next[next_effects]) {
            const bool overlaps = before.bit < after.bit + after.width && after.bit < before.bit + before.width;
            const bool same_name = old[before.name] == next[after.name];
            bool kept = same_name && before.bit == after.bit && before.values.count <= after.values.count;
            for (std::uint32_t i = 0; kept && i < before.values.count; ++i)
                kept = old[old[before.values][i].text] == next[next[after.values][i].text];
            if ((overlaps || same_name) && !kept)
                return "the bits of effect " + std::string(old[before.name]) +
                       " mean something else in the new pack; rebuild the game";
        }
    }
    return {};
}

/// What becomes of a program's linked variants.
struct Plan {
    struct Successor {
        LinkedProgram* variant = nullptr;
        Mask mask = 0;
    };

    std::optional<detail::Editions> editions;
    std::unordered_map<std::uint64_t, Successor> successors;  // by their text
    std::vector<std::pair<Mask, LinkedProgram*>> masks;
};

/// Starts the driver on the variants whose text is new, and changes nothing else.
Plan plan(const ProgramState& program, const pack::Reader& reader, const detail::Editions& editions) {
    LibraryState& library = *program.library;
    const detail::Source source{reader, editions.main, library.options};
    Plan result{editions, {}, {}};
    program.by_mask.for_each([&](Mask old_mask, const LinkedProgram& old) {
        const Mask mask = old_mask & editions.key_bits;
        if (old.state != State::linked || !reader.holds(editions.main.legal, mask)) return;
        const std::uint64_t key = detail::text_key(source, mask);
        Plan::Successor& successor = result.successors[key];
        const auto same = program.by_text.find(key);
        if (successor.variant == nullptr && same != program.by_text.end() && same->second->state == State::linked) {
            successor = {same->second, mask};
        } else if (successor.variant == nullptr) {
            successor = {&library.variants.emplace_back(), mask};
            successor.variant->mask = mask;
            successor.variant->was_used = old.was_used;
            start_link(library, source, *successor.variant);
        }
        result.masks.emplace_back(mask, successor.variant);
    });
    return result;
}

void carry_out(ProgramState& program, const Plan& plan) {
    LibraryState& library = *program.library;
    for (const auto& [key, old] : std::exchange(program.by_text, {})) {
        if (const auto kept = plan.successors.find(key); kept != plan.successors.end() && kept->second.variant == old)
            continue;
        unlink(&library.gl, *old);
        old->state = State::failed;
        old->error = "this variant is from before a reload; get it again";
        if (program.current == old) program.current = nullptr;
    }
    for (const auto& [key, successor] : plan.successors) {
        LinkedProgram& variant = *successor.variant;
        program.by_text[key] = &variant;
        variant.mask = successor.mask;
        if (variant.state == State::linked) continue;
        variant.id = ++library.last_id;
        variant.bindings.resize(program.slots.size());
        bind_interface(program, variant);
    }
    program.by_mask = {};
    program.ubers = {};
    for (const auto& [mask, variant] : plan.masks) {
        if (program.by_mask.find(mask) == nullptr) program.by_mask.add(mask, variant);
    }
}

}  // namespace

Result<std::size_t> Library::reload(Bytes pack) {
    LibraryState& library = *state_;
    detail::OpenPack next;
    std::string error = next.open(pack, library.options);
    for (const auto& program : library.programs) {
        const std::optional<std::uint32_t> index = next.reader.find_program(program->name);
        if (index && program->editions && error.empty())
            error = moved_effect(library.pack.reader, program->editions->main.effects, next.reader,
                                 next.reader.edition(*index).effects);
    }
    if (!error.empty()) return {std::nullopt, std::move(error)};

    const std::size_t old_variant_count = library.variants.size();
    std::vector<Plan> plans(library.programs.size());
    for (std::size_t i = 0; i < plans.size(); ++i) {
        if (const auto index = next.reader.find_program(library.programs[i]->name)) {
            plans[i] = plan(
                *library.programs[i], next.reader,
                choose_editions(next.reader, next.reader.all<pack::Program>()[*index], library.gl, library.options));
        }
    }
    for (const Plan& each : plans) {
        for (const auto& [key, successor] : each.successors) {
            const bool is_new = successor.variant->state == State::compiling;
            if (is_new && error.empty() &&
                !finish_link(library, {next.reader, each.editions->main, library.options}, *successor.variant))
                error = successor.variant->error;
        }
    }
    const std::size_t changed = library.variants.size() - old_variant_count;
    if (!error.empty()) {
        for (; library.variants.size() > old_variant_count; library.variants.pop_back())
            unlink(&library.gl, library.variants.back());
        return {std::nullopt, std::move(error)};
    }
    library.adopt(std::move(next));
    ++library.reloads;
    library.bound = nullptr;
    for (std::size_t i = 0; i < plans.size(); ++i) carry_out(*library.programs[i], plans[i]);
    return changed;
}

}  // namespace shv
