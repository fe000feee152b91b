// Drops the `#extension` lines that the target has built in or cannot have, and adds those that it needs.
#include "rewrite/pass.hpp"

namespace shv::tool {

void respell_extensions(Rewriting& stage) {
    const Module& module = stage.module;
    for (const Variable& variable : module.model.variables) {
        if (variable.type->builtin.is_opaque())
            stage.need_extension(stage.target.extension_for(variable.type->name), variable.when);
    }
    for (const Call& call : module.calls) {
        const std::string_view extension = stage.target.extension_for(stage.text.tokens[call.token].name->text);
        if (!extension.empty()) stage.need_extension(extension, call.when - calls_own_function(module, call));
    }
    for (const ExtensionUse& use : stage.text.extensions) {
        const std::string_view name = stage.target.support_for(use.extension->text).extension;
        if (name.empty()) {
            stage.edits.remove(use.token, Cond::always());
        } else if (name != use.extension->text) {
            stage.edits.replace(use.token, Cond::always(), concat("#extension ", name, " : enable"));
            stage.needed_extensions[name] -= stage.text.tokens[use.token].when;
        }
    }
    // With `enable`, a driver that lacks the extension refuses only a variant that does use it.
    for (const auto& [extension, when] : stage.needed_extensions)
        stage.edits.add_directives(when - stage.text.enables(extension), concat("#extension ", extension, " : enable"));
}

}  // namespace shv::tool
