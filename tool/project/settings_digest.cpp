#include "project/settings_digest.hpp"

#include <bit>
#include <ranges>

namespace shv::tool {
namespace {

/// Each struct is taken apart by a structured binding, so that a new field does not compile until it is added here.
class Walker {
public:
    explicit Walker(const Project& project) : paths_(project) {}

    SettingsDigest walk(const ProgramEntry& program, const Settings& settings) && {
        const auto& [name, sources, own, place] = program;
        const auto& [include_dirs, effects, replaced, rules, derived, headings, targets, own_numbers, dynamic_mask,
                     limits] = settings;
        add_all(name, sources, place);
        add_all(include_dirs, effects, replaced, rules, derived, targets, own_numbers, dynamic_mask, limits);
        // Of the headings, only what is left for the program's stages once defines have replaced each other.
        for (std::size_t i = 0; i < pack::stage_names.size(); ++i) {
            const auto stage = static_cast<Stage>(i);
            if (std::ranges::none_of(sources, [&](const SourceEntry& s) { return s.stage.value_or(stage) == stage; }))
                continue;
            if (targets.empty()) add(settings.heading(stage, nullptr));
            for (const Target& target : targets) add(settings.heading(stage, &target));
        }
        return std::move(result_);
    }

private:
    template <class... Values>
    void add_all(const Values&... values) {
        (add(values), ...);
    }

    template <class Number>
    requires std::is_integral_v<Number> || std::is_enum_v<Number>
    void add(Number number) { result_.hash = mix(result_.hash, number); }

    void add(double number) { add(std::bit_cast<std::uint64_t>(number)); }
    void add(const std::string& text) { add(hash_text(text)); }

    template <class T>
    void add(const std::optional<T>& value) {
        add(value.has_value());
        if (value) add(*value);
    }

    template <class First, class Second>
    void add(const std::pair<First, Second>& pair) {
        add_all(pair.first, pair.second);
    }

    template <std::ranges::sized_range Range>
    void add(const Range& range) {
        add(std::ranges::size(range));
        for (const auto& element : range) add(element);
    }

    void add(const Place& place) { result_.places.push_back(place); }

    void add(const Location& location) {
        const auto& [path, portable] = location;
        const std::string spelled = (path / "").string();
        // From outside, an include can lead back into the project's folder, and would then move with it.
        add_all(paths_.relative(spelled), portable.string(), paths_.is_inside(spelled) ? "" : paths_.folder());
    }

    void add(const Version& version) {
        const auto& [number, es, compatibility, stated] = version;
        add_all(number, es, compatibility, stated);
    }

    void add(const Target& target) {
        const auto& [name, version] = target;
        add_all(name, version);
    }

    void add(const SourceEntry& source) {
        const auto& [stage, location, place] = source;
        add_all(stage, location, place);
    }

    void add(const Effect& effect) {
        const auto& [name, bit, width, mode, macros, values, choices, is_switch, place] = effect;
        add_all(name, bit, width, mode, macros, values, choices, is_switch, place);
    }

    void add(const Rule& rule) {
        const auto& [text, place] = rule;
        add_all(text, place);
    }

    void add(const Derived& derived) {
        const auto& [name, when] = derived;
        add_all(name, when);
    }

    void add(const Define& define) {
        const auto& [name, text, place, runtime] = define;
        add_all(name, text, place, runtime);
    }

    void add(const RuntimeValue& value) {
        const auto& [type, usual, most, largest] = value;
        add_all(type, usual, most, largest);
    }

    void add(const Prelude& prelude) {
        const auto& [location, text, place] = prelude;
        add_all(text, place);
        if (text) return result_.inline_files.push_back(location.path);
        add(location);
    }

    void add(const Heading& heading) {
        const auto& [stage, target, preludes, defines] = heading;
        add_all(stage, target, preludes, defines);
    }

    ProjectPaths paths_;
    SettingsDigest result_;
};

}  // namespace

SettingsDigest digest_settings(const Project& project, const ProgramEntry& program) {
    return Walker(project).walk(program, project.settings_of(program));
}

}  // namespace shv::tool
