// The shader's `main` may return anywhere, so code that must run before or after it goes into a new one.
#include "rewrite/pass.hpp"

namespace shv::tool {

void wrap_main(Rewriting& stage) {
    Cond wrapped;
    for (const auto* lines : {&stage.before_main, &stage.after_main}) {
        for (const auto& line : *lines) wrapped |= line.when;
    }
    if (!wrapped.possible()) return;
    const std::string name(stage.unused_name("shv_main"));
    Cond defined;
    for (const Function& function : stage.module.model.functions) {
        if (!function.name->is("main")) continue;
        stage.edits.replace(function.token, wrapped, name);
        defined |= function.has_body;
    }
    wrapped &= defined;
    stage.edits.append(wrapped, "void main() {");
    for (const auto& [when, code] : stage.before_main) stage.edits.append(wrapped & when, "    " + code);
    stage.edits.append(wrapped, concat("    ", name, "();"));
    for (const auto& [when, code] : stage.after_main) stage.edits.append(wrapped & when, "    " + code);
    stage.edits.append(wrapped, "}");
}

}  // namespace shv::tool
