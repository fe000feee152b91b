#pragma once

#include <deque>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "front/preprocess/stage_text.hpp"
#include "project/effect_space.hpp"

namespace shv::tool {

/// Which of a program's texts is being made.
struct EditionKind {
    const Target* target = nullptr;
    bool is_uber = false;
    bool at_maximum = false;
};

struct Macro {
    const Name* name = nullptr;
    bool takes_arguments = false;
    bool variadic = false;
    bool uses_spelling = false;  ///< it has `#`, `##` or `__VA_OPT__`, which look at arguments as they are written
    std::vector<const Name*> parameters;
    std::vector<Lexeme> body;
    std::optional<Origin> origin;
    /// Set for the two kinds of macro that conditionals cannot test.
    const Effect* branch_effect = nullptr;
    std::optional<RuntimeDefine> runtime;

    /// The parameter's position, or -1.
    [[nodiscard]] int parameter(const Name* candidate) const;
    [[nodiscard]] bool same_as(const Macro& other) const;
};

/// Reads what follows `#define` into `macro`. Returns what is wrong with it, or nothing.
std::optional<std::string> parse_macro(std::span<const Lexeme> line, Names& names, Macro& macro);

/// What each name is defined as, per variant; null where it is undefined.
class MacroTable {
public:
    using Definitions = Fact<const Macro*>;

    /// Throws Fatal at a malformed define.
    MacroTable(EffectSpace& space, Names& names, std::span<const Define> defines, EditionKind kind);

    /// Null for a name that is a macro in no variant.
    const Definitions* find(const Name* name) {
        const Entry* entry = entries_.find(name);
        if (entry == nullptr && !(name->text.size() > 3 && is_reserved(name->text))) return nullptr;
        return entry != nullptr && entry->stored ? &entry->definitions : find_slowly(name);
    }

    void define(Macro macro, Cond when);
    void undefine(const Name* name, Cond when);
    void set_version(Version version, Cond when) { version_.set(when, version); }
    /// What the shader states, which with a target is not the version that it is built for.
    void set_written_version(Version version, Cond when) { written_version_.set(when, version); }

    /// Without a `#version`, a shader that asks whether it runs on ES is 110 on the desktop and 100 there.
    Fact<Version> version();
    [[nodiscard]] std::uint64_t effects_read() const { return effects_read_; }

    /// Names that belong to the driver.
    static bool is_reserved(std::string_view name) {
        return name.starts_with("GL_") || name == "__VERSION__" || name == "__LINE__" || name == "__FILE__";
    }

private:
    struct Entry {
        Definitions definitions;
        const Effect* effect = nullptr;  // not read yet: its bits join the diagram order on first use
        const Derived* derived = nullptr;
        bool stored = false;
    };

    const Definitions* find_slowly(const Name* name);
    Definitions driver_definitions(const Name* name);
    Cond has_extension(std::string_view name, Version version);
    Definitions& stored(const Name* name);
    Definitions effect_definitions(const Name* name, const Effect& effect);
    Macro* constant(const Name* name, std::string_view text);

    EffectSpace& space_;
    Names& names_;
    bool is_uber_;
    bool has_target_;
    ByName<Entry> entries_;
    std::deque<Macro> macros_;
    Fact<Version> version_{Cond::always(), {}};
    Fact<Version> written_version_{Cond::always(), {}};
    std::uint64_t effects_read_ = 0;
};

}  // namespace shv::tool
