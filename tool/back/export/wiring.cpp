#include "back/export/wiring.hpp"

#include <algorithm>
#include <bitset>

#include "base/support/text.hpp"

namespace shv::tool {
namespace {

/// Says yes to every word of a text, and seldom to another.
class Words {
public:
    explicit Words(std::string_view text) {
        for (std::size_t at = 0; at < text.size(); ++at) {
            const std::size_t start = at;
            while (at < text.size() && is_word_part(text[at])) ++at;
            if (at > start) seen_.set(slot(text.substr(start, at - start)));
        }
    }

    [[nodiscard]] bool has(std::string_view word) const { return seen_[slot(word)]; }

private:
    static constexpr std::size_t slots = 1U << 17;
    static std::size_t slot(std::string_view word) { return hash_text(word) % slots; }

    std::bitset<slots> seen_;
};

/// Packs a stage's outputs from 0, around those that the author has placed.
Wiring::Numbers place_varyings(const pack::Reader& reader, const pack::StageText& producer, std::uint64_t mask) {
    std::vector<pack::Port> placed;
    std::vector<pack::Port> open;
    reader.for_each(producer.varyings, mask,
                    [&](const pack::Port& port) { (port.location == pack::none ? open : placed).push_back(port); });
    std::ranges::sort(placed, {}, &pack::Port::location);
    Wiring::Numbers numbers;
    std::uint32_t next = 0;
    for (const pack::Port& port : placed) numbers[reader[port.gl_name]] = port.location;
    for (const pack::Port& port : open) {
        for (const pack::Port& taken : placed) {
            if (next < taken.location + taken.array_size && taken.location < next + port.array_size)
                next = taken.location + taken.array_size;
        }
        if (numbers.emplace(reader[port.gl_name], next).second) next += port.array_size;
    }
    return numbers;
}

}  // namespace

Hash Wiring::hash() const {
    Hash result = 0;
    for (const Numbers* numbers : {&inputs, &outputs, &locations, &units, &blocks}) {
        result = mix(result, numbers->size());
        for (const auto& [name, number] : *numbers) result = mix(result, hash_text(name), number);
    }
    return result;
}

Wiring wire(const pack::Reader& reader, const pack::Edition& edition, std::uint32_t stage, std::uint64_t mask,
            std::string_view text) {
    const Words words(text);
    // The first leaf of a struct or array has the variable's own number.
    const auto add = [&](Wiring::Numbers& numbers, pack::String name, std::uint32_t number) {
        if (number != pack::none && words.has(root_of(reader[name]))) numbers.emplace(root_of(reader[name]), number);
    };
    const pack::Records<pack::StageText> stages = reader[edition.stages];
    Wiring wiring;
    if (stage > 0) wiring.inputs = place_varyings(reader, stages[stage - 1], mask);
    std::erase_if(wiring.inputs, [&](const auto& input) { return !words.has(input.first); });
    wiring.outputs = place_varyings(reader, stages[stage], mask);
    if (stages[stage].stage == pack::Stage::vertex)
        reader.for_each(edition.attributes, mask,
                        [&](const pack::Port& port) { add(wiring.inputs, port.gl_name, port.location); });
    if (stages[stage].stage == pack::Stage::fragment)
        reader.for_each(edition.outputs, mask,
                        [&](const pack::Port& port) { add(wiring.outputs, port.gl_name, port.location); });
    reader.for_each(edition.uniforms, mask, [&](const pack::Uniform& uniform) {
        add(wiring.locations, uniform.gl_name, uniform.location);
        add(wiring.units, uniform.gl_name, uniform.unit);
    });
    reader.for_each(edition.blocks, mask,
                    [&](const pack::Block& block) { add(wiring.blocks, block.name, block.binding); });
    return wiring;
}

}  // namespace shv::tool
