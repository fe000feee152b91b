#pragma once

#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "base/condition/cond.hpp"
#include "front/preprocess/sources.hpp"
#include "project/project.hpp"

namespace shv::tool {

/// Where a token was written, and through which includes and macro uses it got here.
struct Origin {
    std::uint32_t context = 0;
    std::uint32_t offset = 0;
};

struct Token {
    const Name* name = nullptr;
    Cond when;
    Origin origin;
    std::uint32_t hidden = 0;  ///< the macros that may no longer expand it
    bool spaced = false;

    [[nodiscard]] bool is(std::string_view spelling) const { return name->is(spelling); }
    [[nodiscard]] TokenKind kind() const { return name->kind; }
};

/// A diagnostic that still has its condition as a diagram.
struct Fault {
    Cond when;
    Diagnostic diagnostic;
    /// Another way to write `when`, for a condition that has no short form in && and ||.
    std::function<std::string()> formula{};
};

class Origins {
public:
    struct Inclusion {
        const SourceFile* file;
        Location location;
    };

    /// Opens a context for a stage's own file or prelude, for an included file, and for one use of a macro.
    std::uint32_t enter_root(Inclusion file);
    std::uint32_t enter_include(Inclusion file, Origin directive);
    /// `definition` is null for a macro that no shader file defines.
    std::uint32_t enter_macro(const Name* macro, const Origin* definition, Origin use);

    /// For a token out of a macro, the place in a file where the outermost macro was used; else the origin itself.
    [[nodiscard]] Origin use_site(Origin origin) const;
    [[nodiscard]] const Inclusion& file_of(Origin origin) const { return *contexts_[origin.context].file; }
    [[nodiscard]] unsigned line_of(Origin origin) const { return file_of(origin).file->line_of(origin.offset); }

    /// The macro from the project file that a token comes straight out of, or null.
    [[nodiscard]] const Name* project_macro_of(Origin origin) const {
        return contexts_[origin.context].file == nullptr ? contexts_[origin.context].macro : nullptr;
    }

    /// An error at a token, with notes for the macros and includes that led there.
    [[nodiscard]] Diagnostic error(const Token& token, std::string message) const;
    [[nodiscard]] Place place(const Token& token) const { return error(token, {}).place; }

private:
    struct Context {
        const Inclusion* file;  // null for a macro from the project file
        const Name* macro;
        Origin from;
        bool is_root = false;
    };

    [[nodiscard]] Place place(Origin origin, std::size_t width) const;

    std::vector<std::shared_ptr<const Inclusion>> inclusions_;  // shared with copies, whose contexts point to them
    std::vector<Context> contexts_;
};

}  // namespace shv::tool
