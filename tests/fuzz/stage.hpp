#pragma once

#include "front/preprocess/preprocess.hpp"

namespace shv::fuzz {

/// Arbitrary text as the fragment stage of a project with a few effects.
struct Stage {
    explicit Stage(std::string_view text) : file(std::string(text), sources.names()) {}

    static const tool::Project& project() {
        static const tool::Project parsed = tool::parse_project(
            "name = 'f'\nrules = ['!A || B']\n[effects]\nA = 0\nB = 1\nC = 2\nD = 3\nE = 4\n"
            "N = { bit = 5, values = [false, 1, 2] }\n[programs.main]\nfragment = 'main.frag'\n",
            "shadervariants.toml");
        return parsed;
    }

    tool::StageText preprocess() {
        const tool::Location nowhere{"no such folder/main.frag", "main.frag"};
        return tool::preprocess({pack::Stage::fragment, {&file, nowhere}, {file.lexed().lexemes}},
                                {space, files, {}, {}});
    }

    tool::Sources sources;
    tool::Inputs files{sources};
    tool::SourceFile file;
    tool::EffectSpace space{project(), sources.names(), 256};
};

/// The input as text; empty if it has a path that could lead out of the folder that does not exist.
inline std::string_view text_of(const std::uint8_t* data, std::size_t size) {
    const std::string_view text(reinterpret_cast<const char*>(data), size);
    const bool may_escape = tool::contains(text, "include") && text.find_first_of("/\\") != std::string_view::npos;
    return may_escape ? "" : text;
}

}  // namespace shv::fuzz
