#include "driver/program.hpp"

#include "driver/edition.hpp"
#include "driver/reports.hpp"
#include "driver/runtime_defines.hpp"

namespace shv::tool {
namespace {

/// The editions of a program for one target.
class TargetBuild {
public:
    TargetBuild(const ProgramEntry& entry, const Settings& settings, const BuildContext& context)
        : entry_(entry), settings_(settings), context_(context), files_{context.sources} {}

    ProgramResult run(const Target* target) && {
        EditionResult main = build({target});
        result_.diagnostics = std::move(main.diagnostics);
        note_reads(main);
        if (!has_errors(result_.diagnostics)) {
            keep(main.built);
            if (context_.options.inspect) context_.options.inspect(main.built);
            add_others(main.built);
        }
        for (Diagnostic& diagnostic : result_.diagnostics)
            diagnostic.reach.target = target != nullptr ? target->name : "";
        result_.inputs = std::move(files_.tried);
        return std::move(result_);
    }

private:
    EditionResult build(EditionKind kind) {
        EditionResult edition = build_edition(entry_, settings_, kind, files_, context_);
        result_.compiles += edition.compiles;
        return edition;
    }

    void keep(const BuiltProgram& built) {
        const Pack pack = write_edition(built);
        result_.editions.push_back({pack, pack.reader().all<pack::Edition>()[0]});
    }

    void note_reads(const EditionResult& main) {
        if (!main.read_completely) return result_.effects_read.reset();
        for (const Effect& effect : settings_.effects) {
            if ((effects_read(main.built) & effect.mask()) != 0) result_.effects_read->insert(effect.name);
        }
        std::ranges::move(check_tested_macros(main.built), std::back_inserter(result_.diagnostics));
    }

    void add_others(const BuiltProgram& main) {
        const std::vector<RuntimeDefine> defines = runtime_defines(main);
        bool has_uber = (main.effect_bits & settings_.bits_in(Mode::constant)) != 0;
        has_uber = has_uber && add_uber({main.kind.target, true, false});
        if (defines.empty()) return;
        std::ranges::move(check_runtime_defines(main), std::back_inserter(result_.diagnostics));
        if (has_errors(result_.diagnostics)) return;
        EditionResult largest = build({main.kind.target, false, true});
        if (!has_errors(largest.diagnostics))
            std::ranges::move(check_largest_layout(main, largest.built), std::back_inserter(largest.diagnostics));
        std::vector<std::string> values;
        for (const RuntimeDefine& define : defines) {
            if (define.value.most) values.push_back(concat(define.name->text, " = ", define.value.largest));
        }
        for (Diagnostic& diagnostic : largest.diagnostics) {
            if (!values.empty())
                diagnostic.notes.push_back(
                    {{}, concat("with run-time defines at their maximum: ", join(values, ", "))});
            if (std::ranges::none_of(result_.diagnostics,
                                     [&](const Diagnostic& d) { return same_report(d, diagnostic); }))
                result_.diagnostics.push_back(std::move(diagnostic));
        }
        if (has_errors(result_.diagnostics)) return;
        keep(largest.built);
        if (has_uber) add_uber({main.kind.target, true, true});
    }

    /// Every variant is valid without it, so a shader that needs a true constant loses only its fallback.
    bool add_uber(EditionKind kind) {
        EditionResult uber = build(kind);
        const auto error = std::ranges::find(uber.diagnostics, Severity::error, &Diagnostic::severity);
        if (error == uber.diagnostics.end()) {
            keep(uber.built);
            return true;
        }
        error->severity = Severity::warning;
        error->reach.rule.clear();
        error->message.insert(0, "the program gets no uber form, since with its constant effects as uniforms: ");
        result_.diagnostics.push_back(std::move(*error));
        return false;
    }

    const ProgramEntry& entry_;
    const Settings& settings_;
    const BuildContext& context_;
    Inputs files_;
    ProgramResult result_;
};

void absorb(ProgramResult& all, ProgramResult part) {
    std::ranges::move(part.editions, std::back_inserter(all.editions));
    std::ranges::move(part.diagnostics, std::back_inserter(all.diagnostics));
    all.compiles += part.compiles;
    all.inputs.merge(part.inputs);
    if (!part.effects_read) all.effects_read.reset();
    if (all.effects_read) all.effects_read->merge(*part.effects_read);
}

}  // namespace

ProgramResult build_program(const ProgramEntry& entry, const BuildContext& context) {
    ProgramResult all;
    try {
        const Settings settings = context.project.settings_of(entry);
        std::vector<ProgramResult> parts(std::max<std::size_t>(settings.targets.size(), 1));
        context.workers.for_each(parts.size(), [&](std::size_t i) {
            parts[i] =
                TargetBuild(entry, settings, context).run(settings.targets.empty() ? nullptr : &settings.targets[i]);
        });
        for (ProgramResult& part : parts) absorb(all, std::move(part));
    } catch (const Fatal& fatal) {
        all.diagnostics.push_back(fatal.diagnostic);
        all.effects_read.reset();
    }
    return all;
}

}  // namespace shv::tool
