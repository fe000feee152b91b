#pragma once

#include <string>
#include <vector>

#include "gl.hpp"

namespace shv::detail {

/// Linked programs as files, named by a hash of their text and of the driver. An entry that is missing, damaged or
/// refused is a miss, and one that cannot be written is not kept: neither is an error.
class BinaryCache {
public:
    BinaryCache(const Gl& gl, const std::string& folder);

    [[nodiscard]] bool is_usable() const { return !formats_.empty(); }
    [[nodiscard]] std::string key_for(std::string link_inputs) const;

    /// Whether an entry was handed to the driver, which may still refuse it.
    [[nodiscard]] bool load(const std::string& key, gl::Name program) const;
    void store(const std::string& key, gl::Name program) const;

private:
    const Gl& gl_;
    const std::string& folder_;
    std::vector<int> formats_;
};

}  // namespace shv::detail
