#include "bind/interface.hpp"

#include "base/condition/queries.hpp"

namespace shv::tool {
namespace {

using Numbers64 = Fact<std::int64_t>;

/// The next free number of each numbering that a struct's leaves draw on.
struct Cursors {
    Numbers64 location;
    Numbers64 texture_unit;
    Numbers64 image_unit;
    std::uint32_t flags;
};

std::int64_t number_or(Value value, std::int64_t otherwise) { return value.known() ? value.number : otherwise; }

/// Calls `visit(where, value)`, with -1 where the fact has no value.
template <class Visit>
void for_each_number(const Numbers64& numbers, Cond when, const Visit& visit) {
    for (const auto& [here, number] : numbers.within(when)) visit(here, number);
    if (const Cond rest = when - numbers.domain(); rest.possible()) visit(rest, -1);
}

class Flattener {
public:
    Flattener(const Numbers& numbers, const Bindings& bindings) : numbers_(numbers), bindings_(bindings) {}

    void add(const Module& module, const Variable& variable) {
        const Stage stage = module.text.stage;
        text_ = &module.text;
        used_ = bindings_.used(variable);
        driver_flag_ = bindings_.is_sized_by_driver(variable) ? std::uint32_t{pack::depends_on_driver} : 0;
        const bool is_uniform = variable.storage == Storage::uniform || variable.storage == Storage::buffer;
        const Cond when = variable.when - variable.superseded;
        if (variable.is_builtin()) return;
        if (variable.storage == Storage::in && stage == Stage::vertex) {
            port(variable, when, Numbering::attribute, result_.attributes);
        } else if (variable.storage == Storage::out && stage == Stage::fragment) {
            port(variable, when, Numbering::output, result_.outputs);
        } else if (variable.storage == Storage::out) {
            varying(variable, when, stage);
        } else if (is_uniform) {
            // Stages agree on what they share, so the first one that declares it speaks for all.
            Cond& listed = listed_[{variable.is_block() ? variable.storage : Storage::member, variable.link_name()}];
            const Cond fresh = when - std::exchange(listed, listed | when);
            if (fresh.possible()) variable.is_block() ? block(variable, fresh) : uniform(variable, fresh);
        }
    }

    Interface result() && {
        settle(result_.uniforms);
        settle(result_.attributes);
        settle(result_.outputs);
        for (auto& [stage, varyings] : result_.varyings) settle(varyings);
        for (BlockEntry& block : result_.blocks) {
            settle(block.members);
            for (auto& size : block.sizes) size.when = on_some_driver(size.when);
            drop_drivers(block);
        }
        return std::move(result_);
    }

private:
    static void drop_drivers(Entry& entry) {
        const Cond masks = on_some_driver(entry.when);
        if (!entry.when.covers(masks)) entry.flags |= pack::depends_on_driver;
        entry.when = masks;
        // The rules are no part of a condition, so these two are made equal where only illegal masks tell them apart.
        const Cond unused = on_some_driver(entry.unused);
        entry.unused = unused.covers(masks) ? masks : unused.possible() ? unused : Cond::never();
    }

    static auto facts_of(const LocatedEntry& e) {
        return mix(hash_text(e.gl_name), hash_text(e.type), e.array_size, e.flags, e.location, e.unit);
    }
    static auto facts_of(const MemberEntry& e) {
        return mix(hash_text(e.gl_name), hash_text(e.type), e.array_size, e.flags, e.offset, e.array_stride,
                   e.matrix_stride, e.top_level_stride);
    }

    /// Makes one entry of those that say the same, and takes driver macros out of the conditions.
    template <class Kind>
    static void settle(std::vector<Kind>& entries) {
        std::vector<Kind> merged;
        std::unordered_map<Hash, std::size_t> positions;
        for (Kind& entry : entries) {
            const auto [known, is_new] = positions.try_emplace(facts_of(entry), merged.size());
            if (is_new) {
                merged.push_back(std::move(entry));
            } else {
                merged[known->second].when |= entry.when;
                merged[known->second].unused |= entry.unused;
            }
        }
        for (Entry& entry : merged) drop_drivers(entry);
        entries = std::move(merged);
    }

    [[nodiscard]] std::int64_t size_at(const Type& type, std::size_t dimension) const {
        if (dimension >= type.sizes.size()) return 1;
        return type.sizes[dimension].present() ? number_or(numbers_(type.sizes[dimension]), 1) : 0;
    }

    /// A path such as `lamps[1].sample` with each of its names as the shader has it.
    [[nodiscard]] std::string written_path(std::string_view path) const {
        if (text_->renames.empty()) return std::string(path);
        std::vector<std::string> parts;
        for (const std::string_view part : split(path, '.')) {
            const std::size_t length = std::min(part.find('['), part.size());
            parts.push_back(concat(text_->written_name(part.substr(0, length)), part.substr(length)));
        }
        return join(parts, ".");
    }

    Entry entry(Cond when, std::string name, const Type& type, std::uint32_t flags) {
        if (++count_ > limits::interface_entries)
            throw LimitExceeded("the interface has too many entries", limits::interface_entries);
        if (name.ends_with("[0]")) name.resize(name.size() - 3);
        return {when,
                written_path(name),
                name,
                type.name,
                type.is_array() ? size_at(type, type.sizes.size() - 1) : 1,
                flags | driver_flag_,
                when - used_};
    }

    /// An array of structs or of arrays is listed element by element; only an innermost array of leaves is one entry.
    static bool is_listed_by_element(const Type& type, std::size_t dimension) {
        return dimension + (type.aggregate == nullptr ? 1 : 0) < type.sizes.size();
    }

    void port(const Variable& variable, Cond when, Numbering numbering, std::vector<LocatedEntry>& entries) {
        const std::uint32_t flags = variable.layout->location.present() ? std::uint32_t{pack::is_fixed} : 0;
        // Where it has no number, the text does not declare it.
        for (const auto& [here, location] : bindings_.of(numbering, variable).within(when))
            entries.push_back({entry(here, std::string(variable.link_name()), *variable.type, flags), location});
    }

    void varying(const Variable& variable, Cond when, Stage stage) {
        const bool is_per_vertex = stage == Stage::tess_control && !variable.specifier().has("patch");
        for (const auto& [here, size] :
             weigh(*variable.type, when, numbers_, varying_locations, is_per_vertex ? 1 : 0)) {
            const std::int64_t location = number_or(numbers_(variable.layout->location), -1);
            Entry named{here, written_path(variable.link_name()), std::string(variable.link_name()),
                        variable.type->name, number_or(size, 1)};
            result_.varyings[stage].push_back({std::move(named), location});
        }
    }

    void uniform(const Variable& variable, Cond when) {
        Cursors cursors{bindings_.of(Numbering::location, variable), bindings_.of(Numbering::texture_unit, variable),
                        bindings_.of(Numbering::image_unit, variable),
                        variable.unit->declarator.has_initializer ? std::uint32_t{pack::has_initializer} : 0};
        if (variable.type->builtin.scalar == Scalar::atomic_counter) {
            cursors.image_unit = {when, number_or(numbers_(variable.layout->binding), 0)};
        }
        uniform_leaves(*variable.type, 0, std::string(variable.link_name()), when, cursors);
    }

    void uniform_leaves(const Type& type, std::size_t dimension, const std::string& name, Cond when, Cursors& cursors) {
        if (is_listed_by_element(type, dimension)) {
            for (std::int64_t i = 0; i < size_at(type, dimension); ++i)
                uniform_leaves(type, dimension + 1, concat(name, '[', i, ']'), when, cursors);
            return;
        }
        if (type.aggregate != nullptr) {
            for (const Variable* member : type.aggregate->members) {
                if (member->when.meets(when))
                    uniform_leaves(*member->type, 0, concat(name, '.', member->name->text), when & member->when,
                                   cursors);
            }
            return;
        }
        Numbers64 no_units;
        Numbers64& units = !type.builtin.is_opaque()                ? no_units
                           : type.builtin.scalar == Scalar::sampler ? cursors.texture_unit
                                                                    : cursors.image_unit;
        // The name keeps an inner [0], as in grid[0], which stands for grid[0][0].
        const std::string leaf = type.is_array() ? name + "[0]" : name;
        for_each_number(cursors.location, when, [&](Cond placed, std::int64_t location) {
            for_each_number(units, placed, [&](Cond here, std::int64_t unit) {
                result_.uniforms.push_back({entry(here, leaf, type, cursors.flags), location, unit});
            });
        });
        const auto advance = [count = size_at(type, dimension)](std::int64_t number) { return number + count; };
        cursors.location.update(when, advance);
        units.update(when, advance);
    }

    void block(const Variable& variable, Cond when) {
        const BlockLayout layout(*variable.layout, numbers_);
        const BlockLayout::Members members = layout.members(*variable.type->aggregate, variable.layout->order, when);
        const bool is_storage = variable.storage == Storage::buffer;
        BlockEntry common;
        for (const auto& [here, extent] : members.extent.map(std::mem_fn(&Extent::size)))
            common.sizes.push_back({here, number_or(extent, 0)});
        for (const BlockLayout::Member& member : members.members) {
            const Position position{
                layout, member.order, member.offset, {member.offset.domain(), Value::of(0)}, is_storage};
            member_leaves(*member.variable->type, 0, std::string(member.variable->name->text), position,
                          common.members);
        }
        const std::int64_t count = number_or(element_count(*variable.type, numbers_), 1);
        const auto numbering = is_storage ? Numbering::storage_block : Numbering::uniform_block;
        for (const auto& [here, binding] : bindings_.of(numbering, variable).within(when)) {
            for (std::int64_t i = 0; i < count; ++i) {
                BlockEntry& element = result_.blocks.emplace_back(common);
                const std::uint32_t flags = (is_storage ? std::uint32_t{pack::is_storage} : 0) |
                                            (variable.layout->binding.present() ? std::uint32_t{pack::is_fixed} : 0);
                static_cast<Entry&>(element) = entry(here, element_name(variable, i), *variable.type, flags);
                if (element_name(variable, i).ends_with("[0]")) element.flags |= pack::is_first_element;
                element.binding = binding + i;
                count_ += common.members.size();
            }
        }
    }

    [[nodiscard]] std::string element_name(const Variable& block, std::int64_t index) const {
        std::string subscripts;
        for (std::size_t dimension = block.type->sizes.size(); dimension > 0; --dimension) {
            const std::int64_t size = std::max<std::int64_t>(1, size_at(*block.type, dimension - 1));
            subscripts.insert(0, concat('[', index % size, ']'));
            index /= size;
        }
        return concat(block.link_name(), subscripts);
    }

    struct Position {
        const BlockLayout& layout;
        MatrixOrder order;
        Fact<Value> offset;
        Fact<Value> top_level_stride;
        bool lists_first_only;  // as GL does with the outermost arrays of a storage block
    };

    void member_leaves(const Type& type, std::size_t dimension, const std::string& name, const Position& at,
                       std::vector<MemberEntry>& entries) {
        const Cond when = at.offset.domain();
        const Fact<Value> stride =
            type.is_array() ? at.layout.extent(type, at.order, when, dimension + 1).map(std::mem_fn(&Extent::size))
                            : Fact<Value>(when, Value::of(0));
        if (is_listed_by_element(type, dimension)) {
            Position element{at.layout, at.order, at.offset, at.lists_first_only ? stride : at.top_level_stride, false};
            for (std::int64_t i = 0; i < (at.lists_first_only ? 1 : size_at(type, dimension)); ++i) {
                member_leaves(type, dimension + 1, concat(name, '[', i, ']'), element, entries);
                element.offset.fold(stride, std::plus());
            }
        } else if (type.aggregate != nullptr) {
            for (const BlockLayout::Member& member : at.layout.members(*type.aggregate, at.order, when).members) {
                Position inner{at.layout, member.order, member.offset, at.top_level_stride, false};
                inner.offset.fold(at.offset, std::plus());
                member_leaves(*member.variable->type, 0, concat(name, '.', member.variable->name->text), inner,
                              entries);
            }
        } else {
            const bool is_matrix = type.builtin.is_matrix();
            const std::uint32_t flags =
                is_matrix && at.order == MatrixOrder::row_major ? std::uint32_t{pack::is_row_major} : 0;
            for (const auto& [placed, offset] : at.offset) {
                for (const auto& [here, top_level_stride] : at.top_level_stride.within(placed)) {
                    entries.push_back({entry(here, type.is_array() ? name + "[0]" : name, type, flags),
                                       number_or(offset, 0), number_or(stride.front().value, 0),
                                       is_matrix ? at.layout.matrix_stride(type.builtin, at.order) : 0,
                                       number_or(top_level_stride, 0)});
                }
            }
        }
    }

    const Numbers& numbers_;
    const Bindings& bindings_;
    const StageText* text_ = nullptr;
    Cond used_;  // these three are of the variable at work
    std::uint32_t driver_flag_ = 0;
    Interface result_;
    std::map<std::pair<Storage, std::string_view>, Cond> listed_;
    std::size_t count_ = 0;
};

}  // namespace

Interface flatten_interface(std::span<const Module> stages, const Numbers& numbers, const Bindings& bindings) {
    Flattener flattener(numbers, bindings);
    for (const Module& stage : stages) {
        for (const Variable* variable : stage.model.interface) {
            try {
                flattener.add(stage, *variable);
            } catch (const LimitExceeded& limit) {
                throw Fatal(stage.text.error(variable->token, limit.what()));
            }
        }
    }
    return std::move(flattener).result();
}

}  // namespace shv::tool
