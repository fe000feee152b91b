#pragma once

#include <map>
#include <span>

#include "assign/allocator.hpp"
#include "link/stated_numbers.hpp"

namespace shv::tool {

/// The first number of each variable, by the name that all stages know it by. No number depends on the driver.
class Assignments {
public:
    Assignments(std::span<const Module> stages, const Numbers& numbers, const Settings& settings);

    /// Empty if the variable takes no such numbers.
    [[nodiscard]] const Fact<std::int64_t>& of(Numbering numbering, const Variable& variable) const;

private:
    void keep_free(Numbering numbering, std::int64_t number);
    void keep_engines_free(Numbering numbering, const Settings& settings, std::int64_t limit);
    void add(Numbering numbering, const Variable& variable, const Fact<Value>& size, const Fact<std::int64_t>& stated);

    std::map<std::pair<Numbering, std::string_view>, Request> requests_;
    std::deque<Request> kept_free_;
    std::map<Numbering, std::vector<Request*>> in_text_order_;
};

}  // namespace shv::tool
