// Users' names as C and C++ can take them.
#pragma once

#include <set>
#include <string>
#include <string_view>

namespace shv::tool {

/// The names of one scope.
class Identifiers {
public:
    Identifiers(std::initializer_list<std::string> taken = {}) : taken_(taken) {}

    /// `wanted` with other characters as '_', and with '_' added for as long as it is a keyword or already taken.
    std::string add(std::string_view wanted);

private:
    std::set<std::string> taken_;
};

/// A string literal, in quotes, with these bytes.
std::string c_string(std::string_view bytes);

}  // namespace shv::tool
