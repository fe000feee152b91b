#include "commands/cli/options.hpp"

#include <CLI/CLI.hpp>

#include "check/compiler/compiler.hpp"
#include "commands/cli/terminal.hpp"

namespace shv::tool {
namespace {

class CommandLine {
public:
    CommandLine() : app_("Validates and packs every #ifdef variant of a game's GLSL shaders.", "shadervariants") {
        app_.require_subcommand(1);
        app_.footer("Example:\n  shadervariants init shaders/*\n  shadervariants build -o build/shaders");
        app_.set_version_flag("--version",
                              [] { return concat("shadervariants " SHV_VERSION " (", compiler_version(), ")"); });
        add("init", "Write shadervariants.toml for existing shaders", "shaders/*.vert shaders/*.frag",
            [&] { return run_init(shaders_); })
            .add_option("SHADER", shaders_, "Shader files, or folders of them")
            ->required();
        add_outputs(add_project("build", "Validate every variant and write the pack, manifest and headers",
                                "shaders -o build/shaders", run_build));
        add_outputs(add_project("watch", "Build again whenever a shader or the project file changes",
                                "shaders -o build/shaders", run_watch));
        add_project("lint", "Find code that has a cheaper or plainer form", "shaders --errfmt json", run_lint);
        add_expand();
        add_variant(add("reflect", "Print one variant's uniforms, blocks, attributes and outputs as JSON",
                        "game.shvpack lit --mask 0x5", [&] { return run_reflect(reflect_); }),
                    reflect_);
        add_bench();
        add_export();
        add_report();
    }

    ExitStatus run(int argc, char** argv) {
        try {
            app_.parse(argc, argv);
        } catch (const CLI::ParseError& error) {
            if (argc == 1) print(stderr, app_.help());
            return argc > 1 && app_.exit(error) == 0 ? done : wrong_usage;
        }
        build_.format = format_ == "json"   ? ErrorFormat::json
                        : format_ == "msvc" ? ErrorFormat::msvc
                                            : ErrorFormat::gcc;
        reserve_standard_output();
        try {
            return actions_.at(app_.get_subcommands()[0])();
        } catch (const Fatal& fatal) {
            print_diagnostics({fatal.diagnostic}, build_.format);
            return faulty_input;
        } catch (const UsageError& error) {
            print_diagnostics({error_at({}, error.what())});
            return wrong_usage;
        } catch (const std::exception& error) {
            print_diagnostics({error_at({}, concat("internal error: ", error.what()))}, build_.format);
            return faulty_input;
        }
    }

private:
    CLI::App& add(const char* name, const char* summary, const char* example, std::function<ExitStatus()> action) {
        CLI::App* command = app_.add_subcommand(name, summary);
        command->footer(concat("Example:\n  shadervariants ", name, ' ', example));
        actions_[command] = std::move(action);
        return *command;
    }

    template <class Value>
    static CLI::Option* option(CLI::App& command, const char* names, const char* type, Value& value, const char* help) {
        return command.add_option(names, value, help)->type_name(type)->allow_extra_args(false);
    }

    template <class Value>
    static CLI::Option* count(CLI::App& command, const char* names, Value& value, int least, int most,
                              const char* help) {
        return option(command, names, "N", value, help)->check(CLI::Range(least, most).description(""));
    }

    static void add_jobs(CLI::App& command, unsigned& jobs, bool& quiet) {
        count(command, "-j,--jobs", jobs, 1, 1024, "Threads to use; one per core unless given");
        command.add_flag("-q,--quiet", quiet, "Print only errors and warnings");
    }

    CLI::App& add_project(const char* name, const char* summary, const char* example,
                          ExitStatus (*action)(const BuildCommand&)) {
        CLI::App& command = add(name, summary, example, [this, action] { return action(build_); });
        command.add_option("PROJECT", build_.project, "The project file, or its folder")->capture_default_str();
        option(command, "-I", "DIR", build_.include_dirs, "Also look for includes here");
        option(command, "-D", "NAME[=V]", build_.defines, "Define a macro in every variant");
        count(command, "--max-compiles", build_.max_compiles, 1, 1 << 30,
              "Give up on a program that needs more compiles");
        command.add_option("--errfmt", format_, "How to print errors and warnings")
            ->check(CLI::IsMember({"gcc", "msvc", "json"}));
        command
            .add_option_function<std::string>(
                "-W", [&](const std::string&) { build_.warnings_are_errors = true; }, "-Werror: fail on warnings too")
            ->check(CLI::IsMember({"error"}))
            ->multi_option_policy(CLI::MultiOptionPolicy::TakeLast);
        add_jobs(command, build_.jobs, build_.quiet);
        return command;
    }

    void add_outputs(CLI::App& command) {
        option(command, "-o,--output", "DIR", build_.output, "The folder for the outputs")->capture_default_str();
        command.add_flag("--exhaustive", build_.exhaustive, "Compile and link every distinct text instead of a cover");
        CLI::Option* glsl = command.add_flag("--glsl", build_.glsl, "Also write each distinct stage text as a file");
        option(command, "--masks", "FILE", build_.masks, "With --glsl, only the masks on the lines of this file")
            ->needs(glsl);
        option(command, "--copy-pack", "FILE", build_.copy_pack, "Also write the pack to this path");
        add_depfile(command, build_.depfile, "The target of that rule; the pack unless given");
    }

    static CLI::Option* add_depfile(CLI::App& command, DepfileChoice& choice, const char* target_help) {
        CLI::Option* file =
            option(command, "--depfile", "FILE", choice.file, "Write a Make rule that says when to run this again");
        option(command, "--depfile-target", "FILE", choice.target, target_help)->needs(file);
        return file;
    }

    static void add_pack(CLI::App& command, std::string& pack) {
        command.add_option("PACK", pack, "A .shvpack file")->required();
    }

    static CLI::App& add_variant(CLI::App& command, VariantChoice& choice) {
        add_pack(command, choice.pack);
        command.add_option("PROGRAM", choice.program, "The name of one of its programs")->required();
        option(command, "--mask", "M", choice.mask, "A number such as 5 or 0x5, or names such as SKIN,LIGHTS=2")
            ->capture_default_str();
        option(command, "--target", "T", choice.target, "One of the project's targets; the first unless given");
        return command;
    }

    void add_expand() {
        CLI::App& command = add_variant(
            add("expand", "Print one stage of one variant", "game.shvpack lit --mask SKIN,LIGHTS=2 --stage fragment",
                [&] { return run_expand(expand_); }),
            expand_.variant);
        command.add_option("--stage", expand_.stage, "Which stage")
            ->required()
            ->check(CLI::IsMember(std::vector<std::string>(pack::stage_names.begin(), pack::stage_names.end())));
        command.add_flag("--origins", expand_.origins,
                         "End each line with a comment that names its source file and line");
    }

    void add_bench() {
        CLI::App& command = add_variant(
            add("bench", "Measure what each effect of a mask costs, without a window",
                "game.shvpack post --mask FXAA,GRAIN --uniform u_time=2", [&] { return run_bench(bench_); }),
            bench_.variant);
        option(command, "--size", "WxH", bench_.size,
               "Of the picture; 1920x1080, or 256x256 on a software driver, unless given");
        option(command, "--uniform", "NAME=X,Y,...", bench_.uniforms, "The value of a uniform or of a block's member");
        option(command, "--texture", "NAME=FILE", bench_.textures, "A PNG or JPEG file for a sampler");
        option(command, "--picture", "FILE", bench_.picture, "Also write what is drawn as a PNG file");
        count(command, "--warm-up", bench_.warm_up, 0, 100'000, "Frames to skip in each phase")->capture_default_str();
        count(command, "--frames", bench_.frames, 2, 100'000, "Frames to measure in each phase")->capture_default_str();
        count(command, "--rounds", bench_.rounds, 1, 100'000,
              "Rounds in which the phases take turns; 1 runs each in one go")
            ->capture_default_str();
        command.add_flag("--json", bench_.json, "Print JSON instead of a table");
    }

    void add_export() {
        CLI::App& command =
            add("export", "Write variants as GLSL files, SPIR-V or another dialect of GLSL",
                "game.shvpack --to spirv-vulkan -o spirv --masks played.txt", [&] { return run_export(export_); });
        add_pack(command, export_.pack);
        option(command, "--to", "FORMAT", export_.to,
               "glsl, spirv-opengl, spirv-vulkan, or a version such as \"300 es\"")
            ->required();
        option(command, "-o,--output", "DIR", export_.output, "The folder for the files")->required();
        option(command, "--masks", "FILE", export_.masks, "Only the masks on the lines of this file");
        option(command, "--target", "T", export_.target, "Which of the project's targets to start from");
        option(command, "--shard", "I/N", export_.shard, "Do only the I-th of N parts, counting from 1");
        CLI::Option* cache = option(command, "--cache", "DIR", export_.cache,
                                    "Where to keep compiled stages; ~/.cache/shadervariants unless given");
        count(command, "--cache-limit", export_.cache_megabytes, 1, 1 << 30, "The most megabytes that the cache keeps")
            ->capture_default_str();
        command.add_flag("--no-cache", export_.no_cache, "Neither read nor write a cache")->excludes(cache);
        add_depfile(command, export_.depfile, "The target of that rule")->needs("--depfile-target");
        add_jobs(command, export_.jobs, export_.quiet);
    }

    void add_report() {
        CLI::App& command = add("report", "Write a web page that shows a pack's effects, limits and variants",
                                "game.shvpack -o game.html --bench lit.json", [&] { return run_report(report_); });
        add_pack(command, report_.pack);
        option(command, "-o,--output", "FILE", report_.output, "The HTML file")->required();
        option(command, "--bench", "FILE", report_.benches, "An output of `bench --json`, to show as a chart");
    }

    CLI::App app_;
    std::map<const CLI::App*, std::function<ExitStatus()>> actions_;
    std::vector<std::string> shaders_;
    BuildCommand build_;
    std::string format_ = "gcc";
    ExpandCommand expand_;
    VariantChoice reflect_;
    BenchCommand bench_;
    ExportCommand export_;
    ReportCommand report_;
};

}  // namespace

ExitStatus run_command_line(int argc, char** argv) { return CommandLine().run(argc, argv); }

}  // namespace shv::tool
