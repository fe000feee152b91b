#include "bind/bindings.hpp"

#include "base/condition/queries.hpp"
#include "check/link/resources.hpp"
#include "front/analysis/overlaps.hpp"
#include "front/preprocess/branch_effects.hpp"

namespace shv::tool {
namespace {

/// Numbers are kept below these.
std::int64_t limit_of(Numbering numbering, Version version, const DeviceLimits& limits) {
    const auto stated = [&](Resource resource) { return limits[static_cast<std::size_t>(resource)]; };
    const auto available = [&](Resource resource) {
        return stated(resource).value_or(Dialect{version}.guaranteed(resource, Stage::fragment));
    };
    switch (numbering) {
        case Numbering::location: return 1024;
        case Numbering::texture_unit:
            // OpenGL 2.1 promises only two units, but every desktop driver that runs GLSL has sixteen.
            return stated(Resource::combined_samplers)
                .value_or(std::max({available(Resource::combined_samplers), available(Resource::samplers),
                                    std::int64_t{version.es ? 0 : 16}}));
        case Numbering::image_unit:
        case Numbering::storage_block: return version.es ? 4 : 8;
        case Numbering::uniform_block: return version.es || version.number < 150 ? 24 : 36;
        case Numbering::attribute: return available(Resource::attributes);
        case Numbering::output: return 0;  // they must be packed from 0 in each variant, or draw buffers go unused
    }
    return 0;
}

auto name_key(const Variable& variable) {
    return std::tuple(variable.storage, variable.is_block(), variable.link_name());
}

std::int64_t largest(const Fact<std::int64_t>& sizes) {
    return sizes.empty() ? 0 : std::ranges::max(sizes, {}, &Case<std::int64_t>::value).value;
}

/// Drivers have their own values for GL's limits, and may round floats otherwise than glslang does.
bool has_size_from_driver(const Module& stage, const Variable& variable) {
    bool found = false;
    const auto look_at = [&](Expression size) {
        stage.for_each_source_token(size, variable.when, [&](const Token& token, Cond /*when*/) {
            const std::string_view text = token.name->text;
            found = found || text.starts_with("gl_") || token.is("float") ||
                    (token.kind() == TokenKind::number && is_float_literal(text));
        });
    };
    if (std::ranges::any_of(variable.type->sizes, std::not_fn(&Value::known))) {
        std::ranges::for_each(variable.unit->declarator.sizes, look_at);
        std::ranges::for_each(variable.specifier().sizes, look_at);
    }
    const Aggregate* aggregate = variable.type->aggregate;
    return found || (aggregate != nullptr && std::ranges::any_of(aggregate->members, [&](const Variable* member) {
                         return has_size_from_driver(stage, *member);
                     }));
}

/// Mesa refuses location 0 for an array that is written without a size: it works out the last location as 0 + 0 - 1.
bool is_written_unsized(const Variable& variable) {
    return std::ranges::any_of(variable.unit->declarator.sizes, &Expression::empty) ||
           std::ranges::any_of(variable.specifier().sizes, &Expression::empty);
}

}  // namespace

Bindings::Bindings(std::span<const Module> stages, const Numbers& numbers, const Settings& settings)
    : stages_(stages), numbers_(numbers), settings_(settings), left_out_(stages.size()) {
    // The bits of effects come last, so that all else is at the same place in a program's uber form.
    for (const bool takes_bits : {false, true}) {
        for (const Module& stage : stages) {
            for (const Variable* variable : stage.model.interface) {
                if (!variable->is_builtin() && effect_bit_of(variable->link_name()).has_value() == takes_bits)
                    add(stage, *variable);
            }
        }
    }
    for (const auto& [numbering, requests] : in_text_order_) {
        std::int64_t limit = std::numeric_limits<std::int32_t>::max();
        for (const auto& version : stages.back().text.version)
            limit = std::min(limit, limit_of(numbering, version.value, settings.limits));
        place(numbering, limit);
        if (numbering == Numbering::attribute) leave_out_attributes(limit);
    }
    for (std::size_t stage = 0; stage < stages.size(); ++stage) leave_out_blocks(stage);
}

void Bindings::add(const Module& stage, const Variable& variable) {
    used_[name_key(variable)] |= on_some_driver((variable.reached | stage.unparsed) & variable.when);
    if (has_size_from_driver(stage, variable)) sized_by_driver_.insert(name_key(variable));
    const std::optional<Numbering> locations = location_numbering(variable, stage.text.stage);
    if (locations) request(stage, variable, *locations);
    if (locations == Numbering::location) {
        if (is_written_unsized(variable)) keep_free(Numbering::location, 0);
        request(stage, variable, Numbering::texture_unit);
        request(stage, variable, Numbering::image_unit);
    } else if (const std::optional<Numbering> bindings = binding_numbering(variable)) {
        request(stage, variable, *bindings);
    }
}

void Bindings::request(const Module& stage, const Variable& variable, Numbering numbering) {
    for (const auto& [when, count] : slots_of(variable, numbering, variable.when - variable.superseded, numbers_)) {
        if (!count.known() || count.number <= 0) continue;
        if (count.number > std::int64_t{limits::interface_entries}) {
            throw Fatal(stage.text.error(
                variable.token, LimitExceeded("this needs too many locations", limits::interface_entries).what()));
        }
        const auto [entry, is_new] = requests_.try_emplace({numbering, variable.link_name()});
        Request& request = entry->second;
        if (is_new) in_text_order_[numbering].push_back(&request);
        const Cond masks = on_some_driver(when);
        request.size.add(masks - request.size.domain(), 0);
        request.size.update(masks, [most = count.number](std::int64_t old) { return std::max(old, most); });
        request.used = used(variable);
        for (const auto& [here, number] : stated_number(stage, variable, numbering, numbers_, settings_).within(when))
            request.start.set(on_some_driver(here), number);
        if (numbering == Numbering::location && is_sized_by_driver(variable)) open_ended_.insert(&request);
    }
}

void Bindings::place(Numbering numbering, std::int64_t limit) {
    keep_engines_free(numbering, limit);
    std::vector<Request*> requests;
    std::vector<Request*> open_ended;
    constexpr std::int64_t growth = 4;  // of an array whose size is up to the driver
    for (Request* request : in_text_order_[numbering]) {
        const bool is_open_ended = open_ended_.contains(request);
        if (is_open_ended && !request->start.empty())
            request->size =
                request->size.map([&](std::int64_t size) { return std::min(growth * size, limit / 2 + size); });
        (is_open_ended && request->start.empty() ? open_ended : requests).push_back(request);
    }
    // Compatibility profiles draw nothing unless attribute 0 is in use.
    if (numbering == Numbering::attribute) {
        std::ranges::stable_sort(requests, {}, [](const Request* request) {
            return std::tuple((!request->used).possible(), !request->used.possible(),
                              (!request->size.domain()).possible());
        });
    }
    allocate(requests, limit,
             numbering == Numbering::output     ? Unused::comes_last
             : numbering == Numbering::location ? Unused::keeps_own_start
                                                : Unused::gives_way);

    // Arrays whose size is up to the driver go above all else, and share what is left. The last can grow without end.
    // One whose share is too small gets no location; the driver then finds it one, and the runtime asks.
    std::int64_t top = 0;
    for (const Request* request : requests)
        top = std::max(top, request->start.empty() ? 0 : largest(request->start) + largest(request->size));
    std::erase_if(open_ended, [](const Request* request) { return !request->used.possible(); });
    for (std::size_t i = 0; i < open_ended.size(); ++i) {
        const std::int64_t share = (limit - top) / static_cast<std::int64_t>(open_ended.size() - i);
        if (share < (i + 1 == open_ended.size() ? 1 : growth) * largest(open_ended[i]->size)) continue;
        open_ended[i]->start.add(open_ended[i]->size.domain(), top);
        top += share;
    }
}

void Bindings::keep_free(Numbering numbering, std::int64_t number) {
    in_text_order_[numbering].push_back(
        &kept_free_.emplace_back(Request{{Cond::always(), 1}, {Cond::always(), number}}));
}

/// The engine binds its own things whether or not this program has them, so others avoid those numbers if they can.
void Bindings::keep_engines_free(Numbering numbering, std::int64_t limit) {
    const std::optional<Owned> table = table_of(numbering);
    if (!table || numbering == Numbering::output || numbering == Numbering::storage_block) return;
    std::set<std::int64_t> numbers;
    for (const auto& entry : settings_.numbers(*table)) numbers.insert(entry.second);
    std::int64_t wanted = std::ssize(numbers);
    for (const Request* request : in_text_order_[numbering]) {
        if (request->start.empty()) wanted += largest(request->size);
    }
    if (wanted > limit) return;
    for (const std::int64_t number : numbers) keep_free(numbering, number);
}

/// ES from 300 on finds a place for every attribute that is declared, and refuses two in one place.
void Bindings::leave_out_attributes(std::int64_t limit) {
    std::vector<Claim> claims;
    const auto leave_out = [&](const Variable& attribute, Cond when) {
        if (const Cond unused = when - on_some_driver(attribute.needed); unused.possible())
            left_out_[0][attribute.unit] |= unused;
    };
    for (const Variable* attribute : stages_[0].model.interface) {
        if (attribute->storage != Storage::in || attribute->is_builtin()) continue;
        const Fact<std::int64_t>& starts = of(Numbering::attribute, *attribute);
        leave_out(*attribute, attribute->when - starts.domain());
        for (const auto& [when, size] : slots_of(*attribute, Numbering::attribute, attribute->when, numbers_)) {
            for (const auto& [here, start] : starts.within(size.known() ? when : Cond::never())) {
                claims.push_back({0, attribute, here, start, start + size.number});
                if (start + size.number > limit) leave_out(*attribute, here);
            }
        }
    }
    for_each_overlap(std::move(claims), [&](const Claim& a, const Claim& b, Cond both) {
        leave_out(*a.variable, both);
        leave_out(*b.variable, both);
    });
}

/// A std140 block is active, and counts towards the limit, even if nothing reads it.
void Bindings::leave_out_blocks(std::size_t stage) {
    std::vector<const Variable*> blocks;
    Shares shares;
    for (const Variable* block : stages_[stage].model.interface) {
        if (!block->is_block() || !binding_numbering(*block) || block->is_builtin()) continue;
        blocks.push_back(block);
        const Value count = element_count(*block->type, numbers_);
        if (block->storage == Storage::uniform) shares.push_back({block->when, count.known() ? count.number : 1});
    }
    const std::int64_t limit = settings_.limits[static_cast<std::size_t>(Resource::blocks)].value_or(
        Dialect().guaranteed(Resource::blocks, stages_[stage].text.stage));
    const Cond too_many = on_some_driver(exceeds(std::move(shares), limit, Cond::always()));
    for (const Variable* block : blocks) {
        const Cond unbound = !of(*binding_numbering(*block), *block).domain();
        const Cond when = (block->when & (too_many | unbound)) - on_some_driver(block->needed);
        if (when.possible()) left_out_[stage][block->unit] |= when;
    }
}

const Fact<std::int64_t>& Bindings::of(Numbering numbering, const Variable& variable) const {
    static const Fact<std::int64_t> nothing;
    const auto found = requests_.find({numbering, variable.link_name()});
    return found == requests_.end() ? nothing : found->second.start;
}

Cond Bindings::used(const Variable& variable) const {
    const auto found = used_.find(name_key(variable));
    return found == used_.end() ? Cond::never() : found->second;
}

bool Bindings::is_sized_by_driver(const Variable& variable) const {
    return sized_by_driver_.contains(name_key(variable));
}

void Bindings::check_attributes(const Linking& linking) const {
    for (const Variable* attribute : stages_[0].model.interface) {
        const auto found = requests_.find({Numbering::attribute, attribute->link_name()});
        if (attribute->storage != Storage::in || found == requests_.end()) continue;
        const Request& request = found->second;
        for (const auto& [when, start] : request.start.within(request.crowded_out & attribute->when))
            report_attribute_past_limit(linking, 0, *attribute, when, start + largest(request.size.within(when)));
    }
}

}  // namespace shv::tool
