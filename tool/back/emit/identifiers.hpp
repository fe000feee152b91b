// Users' names as C and C++ can take them.
#pragma once

#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace shv::tool {

using NameSet = std::set<std::string>;

/// The names of one scope.
class Identifiers {
public:
    Identifiers(std::initializer_list<std::string> taken = {}) : taken_(taken) {}
    /// The names that it gives also go into `all`.
    explicit Identifiers(NameSet& all, std::initializer_list<std::string> taken = {}) : taken_(taken), all_(&all) {}

    /// `wanted` with other characters as '_', and with '_' added for as long as it is a keyword or already taken.
    std::string add(std::string_view wanted);

    /// The same for a whole scope. Where two come out the same, such as `sun.color` and `sun_color`, neither gets that
    /// name, since the game could mean the other.
    std::vector<std::string> add_all(std::vector<std::string> names);

private:
    [[nodiscard]] std::string free_name(std::string_view wanted) const;

    NameSet taken_;
    NameSet* all_ = nullptr;
};

/// Of C, C++ or their preprocessor.
bool is_keyword(std::string_view name);

/// A name for the global scope, which the C library shares.
std::string global_name(std::string_view wanted);

/// A string literal, in quotes, with these bytes.
std::string c_string(std::string_view bytes);

}  // namespace shv::tool
