// Gives a program's uniforms, blocks, attributes and outputs their locations, units and bindings.
#pragma once

#include <map>
#include <set>
#include <span>

#include "bind/allocator.hpp"
#include "check/link/stated_numbers.hpp"

namespace shv::tool {

/// Variables are known by the name that all stages share. No number depends on the driver.
class Bindings {
public:
    /// Throws Fatal or LimitExceeded past a limit.
    Bindings(std::span<const Module> stages, const Numbers& numbers, const Settings& settings);

    /// The variable's first number. Variants that do not use it may give it none.
    [[nodiscard]] const Fact<std::int64_t>& of(Numbering numbering, const Variable& variable) const;

    /// The masks in which some stage's `main` reaches the variable.
    [[nodiscard]] Cond used(const Variable& variable) const;

    /// Whether the size of the variable, or of some part of it, may differ between drivers.
    [[nodiscard]] bool is_sized_by_driver(const Variable& variable) const;

    /// For one stage, where an unused attribute or block would break the link if the text declared it.
    [[nodiscard]] const std::map<const Unit*, Cond>& left_out(std::size_t stage) const { return left_out_[stage]; }

    /// Reports attributes that pass the limit because no gap between the author's own locations is wide enough.
    void check_attributes(const Linking& linking) const;

private:
    using Key = std::pair<Numbering, std::string_view>;
    using NameKey = std::tuple<Storage, bool, std::string_view>;

    void add(const Module& stage, const Variable& variable);
    void request(const Module& stage, const Variable& variable, Numbering numbering);
    void keep_free(Numbering numbering, std::int64_t number);
    void keep_engines_free(Numbering numbering, std::int64_t limit);
    void place(Numbering numbering, std::int64_t limit);
    void leave_out_attributes(std::int64_t limit);
    void leave_out_blocks(std::size_t stage);

    std::span<const Module> stages_;
    const Numbers& numbers_;
    const Settings& settings_;
    std::map<Key, Request> requests_;
    std::deque<Request> kept_free_;
    std::map<Numbering, std::vector<Request*>> in_text_order_;
    std::map<NameKey, Cond> used_;
    std::set<NameKey> sized_by_driver_;
    std::set<const Request*> open_ended_;
    std::vector<std::map<const Unit*, Cond>> left_out_;
};

}  // namespace shv::tool
