#include "linker.hpp"

namespace shv {
namespace {

using detail::LibraryState;
using detail::LinkedProgram;
using detail::ProgramState;
using State = LinkedProgram::State;

std::uint32_t value_count(const pack::Effect& effect) { return effect.values.count == 0 ? 2 : effect.values.count; }

std::string_view value_text(const pack::Reader& reader, const pack::Effect& effect, std::uint32_t index) {
    if (effect.values.count == 0) return index == 0 ? "false" : "1";
    return reader[reader[effect.values][index].text];
}

/// The game has the old masks compiled in, so effects may be added but must keep their bits and values.
std::string moved_effect(const pack::Reader& old, pack::Range<pack::Effect> old_effects, const pack::Reader& next,
                         pack::Range<pack::Effect> next_effects) {
    for (const pack::Effect before : old[old_effects]) {
        for (const pack::Effect after : next[next_effects]) {
            const bool overlaps = before.bit < after.bit + after.width && after.bit < before.bit + before.width;
            const bool same_name = old[before.name] == next[after.name];
            bool kept = same_name && before.bit == after.bit && value_count(before) <= value_count(after);
            for (std::uint32_t i = 0; kept && i < value_count(before); ++i)
                kept = value_text(old, before, i) == value_text(next, after, i);
            if ((overlaps || same_name) && !kept)
                return "the bits of effect " + std::string(old[before.name]) +
                       " mean something else in the new pack; rebuild the game";
        }
    }
    return {};
}

/// A program that is new to the game gets masks that are made of the project's effects.
std::string moved_effect(const pack::Reader& compiled, const pack::Reader& next) {
    for (std::uint32_t index = 0; index < next.all<pack::Program>().size(); ++index) {
        const pack::Edition edition = next.edition(index);
        const std::optional<std::uint32_t> known = compiled.find_program(next[edition.name]);
        std::string error = known ? moved_effect(compiled, compiled.edition(*known).effects, next, edition.effects)
                                  : moved_effect(compiled, compiled.header().effects, next, next.header().effects);
        if (!error.empty()) return error;
    }
    return {};
}

/// The mask with the same values in the next pack. The `fixed` bits keep their meaning even while a pack lacks them.
Mask carried_over(Mask mask, Mask fixed, const pack::Reader& old, pack::Range<pack::Effect> old_effects,
                  const pack::Reader& next, pack::Range<pack::Effect> next_effects) {
    Mask result = mask & fixed;
    for (const pack::Effect before : old[old_effects]) {
        const auto value = static_cast<std::uint32_t>((mask & before.mask()) >> before.bit);
        for (const pack::Effect after : next[next_effects]) {
            if (old[before.name] != next[after.name] || value >= value_count(before)) continue;
            for (std::uint32_t i = 0; i < value_count(after); ++i) {
                if (value_text(old, before, value) == value_text(next, after, i))
                    result = (result & ~after.mask()) | Mask{i} << after.bit;
            }
        }
    }
    return result;
}

/// An effect that came with one reload may move with the next, since the game has no mask for it compiled in.
void carry_masks_over(LibraryState& library, std::uint32_t index, const pack::Reader& next,
                      const std::optional<detail::Editions>& editions) {
    ProgramState& program = *library.programs[index];
    const pack::Reader& compiled = library.first_pack->reader;
    const std::optional<std::uint32_t> known = compiled.find_program(program.name);
    Mask fixed = 0;
    for (const pack::Effect effect : compiled[known ? compiled.edition(*known).effects : compiled.header().effects])
        fixed |= effect.mask();
    const auto carry = [&](Mask mask) {
        if (!program.editions || !editions) return mask & fixed;
        return carried_over(mask, fixed, library.pack->reader, program.editions->main.effects, next,
                            editions->main.effects);
    };
    for (const Mask mask : std::exchange(program.recorded, {})) program.recorded.insert(carry(mask));
    for (LibraryState::Queued& queued : library.warm_up_queue) {
        if (queued.program.index == index) queued.mask = carry(queued.mask);
    }
}

/// What becomes of a program's linked variants.
struct Plan {
    struct Successor {
        LinkedProgram* variant = nullptr;
        Mask mask = 0;
        bool is_new = false;
    };

    std::optional<detail::Editions> editions;
    std::unordered_map<std::uint64_t, Successor> successors;  // by their text
    std::vector<std::pair<Mask, LinkedProgram*>> masks;
};

/// Starts the driver on the variants whose text is new, and changes nothing else.
Plan plan(ProgramState& program, const pack::Reader& reader, const detail::Editions& editions) {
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
            successor = {&program.add_variant(mask), mask, true};
            start_link(library, source, *successor.variant);
        }
        result.masks.emplace_back(mask, successor.variant);
    });
    return result;
}

void carry_out(ProgramState& program, const Plan& plan) {
    LibraryState& library = *program.library;
    std::set<const LinkedProgram*> kept;
    for (const auto& [key, successor] : plan.successors) kept.insert(successor.variant);
    for (const auto& variant : program.variants) {
        if (variant && !kept.contains(variant.get())) program.remove_variant(*variant);
    }
    program.by_text.clear();
    for (const auto& [key, successor] : plan.successors) {
        LinkedProgram& variant = *successor.variant;
        program.by_text[key] = &variant;
        variant.mask = successor.mask;
        if (!successor.is_new) continue;
        variant.id = ++library.last_id;
        bind_interface(program, variant);
    }
    program.ready = {};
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
    if (error.empty()) error = moved_effect(library.first_pack->reader, next.reader);
    if (!error.empty()) return {std::nullopt, std::move(error)};

    std::vector<Plan> plans(library.programs.size());
    for (std::size_t i = 0; i < plans.size(); ++i) {
        if (const auto index = next.reader.find_program(library.programs[i]->name)) {
            plans[i] = plan(
                *library.programs[i], next.reader,
                choose_editions(next.reader, next.reader.all<pack::Program>()[*index], library.gl, library.options));
        }
    }
    std::vector<std::pair<ProgramState*, LinkedProgram*>> added;
    for (std::size_t i = 0; i < plans.size(); ++i) {
        for (const auto& [key, successor] : plans[i].successors) {
            if (!successor.is_new) continue;
            added.emplace_back(library.programs[i].get(), successor.variant);
            if (error.empty() &&
                !finish_link(library, {next.reader, plans[i].editions->main, library.options}, *successor.variant))
                error = successor.variant->error;
        }
    }
    if (!error.empty()) {
        for (const auto& [program, variant] : added) program->remove_variant(*variant);
        return {std::nullopt, std::move(error)};
    }
    for (std::uint32_t i = 0; i < plans.size(); ++i) carry_masks_over(library, i, next.reader, plans[i].editions);
    library.adopt(std::move(next));
    ++library.reloads;
    library.last_use = {};
    for (std::size_t i = 0; i < plans.size(); ++i) carry_out(*library.programs[i], plans[i]);
    return added.size();
}

}  // namespace shv
