#include <csignal>
#include <cstdlib>

#include <CLI/CLI.hpp>

#include "cli/commands.hpp"
#include "cli/terminal.hpp"
#include "compiler/compiler.hpp"

namespace shv::tool {
namespace {

CLI::App* add_build(CLI::App& app, BuildCommand& command, std::string& format) {
    CLI::App* build = app.add_subcommand("build", "Validate every variant and write the pack, manifest and headers");
    build->footer("Example:\n  shadervariants build shaders/shadervariants.toml -o build/shaders");
    build->add_option("PROJECT", command.project, "The project file, or its folder")->capture_default_str();
    build->add_option("-o,--output", command.output, "The folder for the outputs")
        ->type_name("DIR")
        ->capture_default_str();
    build->add_option("-I", command.include_dirs, "Also look for includes here")
        ->type_name("DIR")
        ->allow_extra_args(false);
    build->add_option("-D", command.defines, "Define a macro in every variant")
        ->type_name("NAME[=V]")
        ->allow_extra_args(false);
    build->add_option("-j,--jobs", command.jobs, "Threads to use; one per core unless given")
        ->type_name("N")
        ->check(CLI::Range(1, 1024).description(""));
    build->add_flag("--exhaustive", command.exhaustive, "Compile and link every distinct text instead of a cover");
    build->add_option("--max-compiles", command.max_compiles, "Give up on a program that needs more compiles")
        ->type_name("N")
        ->check(CLI::Range(1, 1 << 30).description(""));
    CLI::Option* glsl = build->add_flag("--glsl", command.glsl, "Also write each distinct stage text as a file");
    build->add_option("--masks", command.masks, "With --glsl, only the masks on the lines of this file")
        ->type_name("FILE")
        ->needs(glsl);
    CLI::Option* depfile =
        build->add_option("--depfile", command.depfile, "Write the files that were read as a Make rule")
            ->type_name("FILE");
    build->add_option("--depfile-target", command.depfile_target, "The target of that rule; the pack unless given")
        ->type_name("FILE")
        ->needs(depfile);
    build->add_option("--errfmt", format, "How to print errors and warnings")
        ->check(CLI::IsMember({"gcc", "msvc", "json"}));
    build
        ->add_option_function<std::string>(
            "-W", [&](const std::string&) { command.warnings_are_errors = true; }, "-Werror: fail on warnings too")
        ->check(CLI::IsMember({"error"}))
        ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
    build->add_flag("-q,--quiet", command.quiet, "Print only errors and warnings");
    return build;
}

void add_variant_choice(CLI::App& command, VariantChoice& choice) {
    command.add_option("PACK", choice.pack, "A .shvpack file")->required();
    command.add_option("PROGRAM", choice.program, "The name of one of its programs")->required();
    command.add_option("--mask", choice.mask, "A number such as 5 or 0x5, or names such as SKIN,LIGHTS=2")
        ->type_name("M")
        ->capture_default_str();
}

ExitStatus run(int argc, char** argv) {
    CLI::App app("Validates and packs every #ifdef variant of a game's GLSL shaders.", "shadervariants");
    app.require_subcommand(1);
    app.set_version_flag("--version",
                         [] { return concat("shadervariants " SHV_VERSION " (", compiler_version(), ")"); });

    BuildCommand build;
    std::string format = "gcc";
    const CLI::App* build_app = add_build(app, build, format);

    ExpandCommand expand;
    CLI::App* expand_app = app.add_subcommand("expand", "Print one stage of one variant");
    expand_app->footer("Example:\n  shadervariants expand game.shvpack lit --mask SKIN,LIGHTS=2 --stage fragment");
    add_variant_choice(*expand_app, expand.variant);
    expand_app->add_option("--stage", expand.stage, "Which stage")
        ->required()
        ->check(CLI::IsMember(std::vector<std::string>(pack::stage_names.begin(), pack::stage_names.end())));
    expand_app->add_flag("--origins", expand.origins,
                         "End each line with a comment that names its source file and line");

    VariantChoice reflect;
    CLI::App* reflect_app =
        app.add_subcommand("reflect", "Print one variant's uniforms, blocks, attributes and outputs as JSON");
    reflect_app->footer("Example:\n  shadervariants reflect game.shvpack lit --mask 0x5");
    add_variant_choice(*reflect_app, reflect);

    try {
        app.parse(argc, argv);
    } catch (const CLI::ParseError& error) {
        return app.exit(error) == 0 ? done : wrong_usage;
    }
    build.format = format == "json" ? ErrorFormat::json : format == "msvc" ? ErrorFormat::msvc : ErrorFormat::gcc;
    if (build_app->parsed()) return run_build(build);
    return expand_app->parsed() ? run_expand(expand) : run_reflect(reflect);
}

}  // namespace
}  // namespace shv::tool

int main(int argc, char** argv) {
    using namespace shv::tool;
#ifdef SIGXFSZ
    std::signal(SIGXFSZ, SIG_IGN);  // a file size limit then fails the write, which is reported
#endif
    ExitStatus status = faulty_input;
    try {
        status = run(argc, argv);
    } catch (const std::exception& error) {
        print(stderr, concat("error: internal error: ", error.what(), '\n'));
    }
    if (std::fflush(stdout) != 0 || std::ferror(stdout) != 0) {
        print(stderr, "error: cannot write to standard output\n");
        status = faulty_input;
    }
    // A worker may still be preparing glslang, whose tables must then not be destroyed under it.
    std::_Exit(status);
}
