#include "base/support/route.hpp"

namespace shv::tool {
namespace {

constexpr unsigned most_links = 40;  // as Linux has it

Route failed(Route route, std::error_code error) {
    route.type = fs::file_type::none;
    route.error = error;
    return route;
}

}  // namespace

Route Router::follow(const fs::path& path, unsigned links) {
    std::error_code error;
    if (!path.has_relative_path()) {
        const Route start{path.empty() ? fs::current_path(error) : fs::absolute(path, error)};
        return error ? failed(start, error) : start;
    }
    auto folder = folders_.find(path.parent_path().string());
    if (folder == folders_.end()) {
        Route found = follow(path.parent_path(), links);
        folder = folders_.emplace(path.parent_path().string(), std::move(found)).first;
    }
    Route route = folder->second;
    if (route.exists() && route.type != fs::file_type::directory) {
        route.type = fs::file_type::not_found;
        route.error = std::make_error_code(std::errc::not_a_directory);
        route.forks.push_back(route.real.parent_path());
    }
    const fs::path name = path.filename();
    if (name.empty() || name == ".") return route;
    route.real = name == ".." ? route.real.parent_path() : route.real / name;
    if (name == ".." || !route.exists()) return route;

    route.type = fs::symlink_status(route.real, route.error).type();
    if (route.error == std::errc::filename_too_long) route.type = fs::file_type::not_found;
    if (route.type == fs::file_type::not_found || route.type == fs::file_type::symlink)
        route.forks.push_back(route.real.parent_path());
    if (route.type != fs::file_type::symlink) return route;

    if (links == most_links) return failed(route, std::make_error_code(std::errc::too_many_symbolic_link_levels));
    const fs::path target = fs::read_symlink(route.real, error);
    if (error) return failed(route, error);
    Route onward = follow(route.real.parent_path() / target, links + 1);
    onward.forks.insert(onward.forks.end(), route.forks.begin(), route.forks.end());
    return onward;
}

}  // namespace shv::tool
