// The judge that the tool is held against. It shares no code with the tool: glslang reads the original files, one
// variant at a time, and Mesa then links them.
#pragma once

#include <optional>
#include <unordered_map>

#include "oracle/sample.hpp"

namespace shv::oracle {

/// By file name, as in Sample.
using Texts = std::map<std::string, std::string>;

/// Evaluates an expression of effect names, 0, 1, !, && and ||.
bool holds(std::string_view expression, const std::vector<std::string>& effects, std::uint64_t mask);

bool is_legal(const Sample& sample, std::uint64_t mask);

/// A variant's files with its macros defined after the `#version` line.
Texts variant_texts(const Sample& sample, std::uint64_t mask);

/// What glslang's preprocessor makes of a text; nothing if it reports an error.
std::optional<std::string> preprocessed(const std::string& file, const std::string& text);

/// glslang's log if it does not compile and link these stages.
std::optional<std::string> glslang_error(const Texts& texts);

struct MesaProgram {
    unsigned name = 0;  ///< 0 unless it linked; valid until the next one is linked
    bool compiled = false;
    std::string log;
};
MesaProgram link_on_mesa(const Texts& texts);

/// Judges the variants of one sample, each distinct text once.
class Oracle {
public:
    explicit Oracle(const Sample& sample) : sample_(sample) {}

    /// Why the variant fails, if it does.
    std::optional<std::string> error(std::uint64_t mask);

    /// False once Mesa has refused to compile a stage that glslang accepts, which leaves its link rules unheard.
    [[nodiscard]] bool judged_by_mesa() const { return judged_by_mesa_; }

private:
    const Sample& sample_;
    bool judged_by_mesa_ = true;
    std::unordered_map<std::string, std::optional<std::string>> known_;
};

}  // namespace shv::oracle
