#include "back/emit/depfile.hpp"

#include <algorithm>

#include "back/emit/outputs.hpp"
#include "base/diagnostics/diagnostic.hpp"

namespace shv::tool {
namespace {

#ifdef _WIN32
constexpr bool can_link = false;  // only with a privilege that most users lack
#else
constexpr bool can_link = true;
#endif

/// Whether Make, Ninja and CMake all read it the same way.
bool is_plain(const fs::path& path) {
    const std::string text = path.relative_path().generic_string();
    const auto is_plain_character = [](char c) {
        return is_word_part(c) || static_cast<unsigned char>(c) >= 0x80 || contains("/.-+,@~() ", {&c, 1});
    };
    return std::ranges::all_of(text, is_plain_character) && !text.ends_with(')') && !text.ends_with(' ');
}

/// For the paths that cannot be listed as a link. Only Make reads what this gives for ';' and '='. To Ninja that is a
/// missing file, so it runs the command every time.
std::string escaped(const fs::path& path) {
    std::string result = path.root_path().generic_string();
    for (const char c : path.relative_path().generic_string()) {
        if (c == '\n') throw Fatal(whole_file(path.string()), "a depfile cannot name a path that has a line break");
        if (c == ';' || c == '=') {
            result += c == ';' ? "$(or \\;)" : "$(or =)";
        } else {
            append(result, c == '$' ? "$" : contains(" #:", {&c, 1}) ? "\\" : "", c);
        }
    }
    return result;
}

/// The target's file name and the first prerequisite, if the text is laid out as a depfile of ours.
std::optional<std::array<std::string_view, 2>> heading_of(std::string_view text) {
    const std::vector<std::string_view> lines = split(text, '\n');
    const auto belongs = [](std::string_view line) {
        return line.empty() || line.starts_with("  ") || line.ends_with(':');
    };
    if (lines.size() < 2 || !lines[0].ends_with(": \\") || !std::all_of(lines.begin() + 1, lines.end(), belongs))
        return {};
    return {{lines[0].substr(lines[0].rfind('/') + 1), trim(lines[1].substr(0, lines[1].rfind(" \\")))}};
}

/// What the rule calls the folder of links, whose own path may not be plain either.
fs::path name_in_rule(const fs::path& given, const fs::path& real, const fs::path& target) {
    if (is_plain(real)) return real;
    // The build tool finds the target by its relative path, and so also what is beside it.
    const fs::path beside_target = target.parent_path() / given.filename();
    const bool is_beside =
        target.has_parent_path() && real.generic_string().ends_with('/' + beside_target.generic_string());
    return is_beside ? beside_target : given;
}

}  // namespace

Depfile::Depfile(fs::path path, fs::path target, Snapshot& inputs)
    : path_(std::move(path)), target_(std::move(target)) {
    link_folder_ = path_.parent_path() / concat('.', path_.filename().string(), ".links");
    link_folder_name_ = name_in_rule(link_folder_, router_.follow(link_folder_).real, target_);

    std::set<fs::path> folders;
    std::vector<fs::path> files;
    for (const Route& route : inputs.routes()) {
        folders.insert(route.forks.begin(), route.forks.end());
        if (route.type == fs::file_type::regular) {
            files.push_back(route.real);
        } else if (route.exists()) {
            folders.insert(route.real.parent_path());
        }
    }
    // Threads open files in any order.
    if (!files.empty()) std::sort(files.begin() + 1, files.end());
    for (const fs::path& file : files) add(file);
    for (const fs::path& folder : folders) add(folder);
    // A file that was saved after it was read is older than the outputs, yet not in them.
    if (inputs.changes(Files()) != 0) prerequisites_.push_back(link_folder_name_ / "edited-during-the-last-run");
}

void Depfile::add_relative_names() {
    const fs::path here = router_.follow({}).real;
    for (const fs::path& absolute : std::vector(prerequisites_)) {
        const fs::path relative = absolute.lexically_relative(here);
        if (!relative.empty() && known_.contains(absolute)) prerequisites_.push_back(relative);
    }
}

void Depfile::add(const fs::path& real, bool needs_link) {
    if (!known_.insert(real).second) return;
    if (!can_link || (!needs_link && is_plain(real))) return prerequisites_.push_back(real);
    const std::string link = hexadecimal(hash_text(real.string()));
    prerequisites_.push_back(link_folder_name_ / link);
    links_[link_folder_ / link] = real;
}

void Depfile::add_output(const fs::path& output) {
    // No build script declares a file that has a hash in its name, and there may be thousands of those.
    const bool is_predictable = std::ranges::none_of(split(output.filename().string(), '.'), is_hexadecimal_hash);
    if (can_link || !is_predictable) add(router_.follow(output).real, is_predictable);
}

OutputFile Depfile::file() const {
    std::string rule = escaped(target_) + ':';
    std::string empty_rules;
    for (const fs::path& prerequisite : prerequisites_) {
        const std::string name = escaped(prerequisite);
        append(rule, " \\\n  ", name);
        append(empty_rules, name, ":\n");
    }
    std::string text = concat(rule, "\n\n", empty_rules);
    return {path_, text, [text](std::string_view old) {
                const auto theirs = heading_of(old);
                const auto ours = heading_of(text);
                return theirs && ours && ((*theirs)[0] == (*ours)[0] || (*theirs)[1] == (*ours)[1]);
            }};
}

void Depfile::finish(const fs::path& pack) const {
    make_links();
    if (std::error_code missing; fs::equivalent(target_, pack, missing)) date_target();
}

// A link that cannot be made is a missing prerequisite, which only makes the command run again.
void Depfile::make_links() const {
    std::error_code ignored;
    if (!links_.empty()) fs::create_directory(link_folder_, ignored);
    for (const auto& [link, real] : links_) fs::create_symlink(real, link, ignored);
    for (const fs::directory_entry& entry : fs::directory_iterator(link_folder_, ignored)) {
        const std::string leads_to = fs::read_symlink(entry, ignored).string();
        const bool is_ours = entry.path().filename() == hexadecimal(hash_text(leads_to));
        if (is_ours && !links_.contains(entry.path())) fs::remove(entry, ignored);
    }
}

void Depfile::date_target() const {
    std::error_code ignored;
    const fs::file_time_type now = fs::file_time_type::clock::now();
    const fs::file_time_type own = fs::last_write_time(target_, ignored);
    // A Makefile may add the depfile itself, to notice when that is deleted.
    fs::file_time_type newest = std::max(own, fs::last_write_time(path_, ignored));
    for (const fs::path& prerequisite : prerequisites_) {
        // A target dated in the future would hide the edits until then.
        if (const fs::file_time_type time = fs::last_write_time(prerequisite, ignored); time <= now)
            newest = std::max(newest, time);
    }
    if (newest != own) fs::last_write_time(target_, newest, ignored);
}

}  // namespace shv::tool
