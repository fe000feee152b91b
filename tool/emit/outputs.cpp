#include "emit/outputs.hpp"

#include "emit/headers.hpp"
#include "emit/manifest.hpp"

namespace shv::tool {
namespace {

std::string escaped_for_make(const fs::path& path) {
    std::string result;
    for (const char c : path.generic_string()) {
        if (c == '\n') throw Fatal(whole_file(path.string()), "a depfile cannot name a path that has a line break");
        if (c == ' ' || c == '#') result += '\\';
        if (c == '$') result += '$';
        result += c;
    }
    return result;
}

}  // namespace

Outputs make_outputs(const Project& project, std::span<const BuiltProgram* const> programs, Workers& workers) {
    WrittenPack written = write_pack(project, programs);
    pack::Reader reader;
    if (const std::string error = reader.open(std::as_bytes(std::span(written.bytes))); !error.empty()) {
        throw Fatal(whole_file(project.file.string()), "internal error: " + error);
    }
    Outputs outputs{{project.name + ".shvpack", {}, {}},
                    {project.name + ".json", {}, R"("generator": "shadervariants")"},
                    {project.name + ".hpp", {}, generated_mark},
                    {project.name + ".h", {}, generated_mark},
                    {project.name + ".shvpack.cpp", {}, generated_mark}};
    const std::array<std::function<std::string()>, 4> writers{
        [&] { return manifest_json(project, programs, written, reader); }, [&] { return cpp_header(reader); },
        [&] { return c_header(reader); }, [&] { return embedding_source(reader, written.bytes); }};
    workers.for_each(writers.size(), [&](std::size_t i) { outputs[i + 1].bytes = writers[i](); });
    outputs[0].bytes = std::move(written.bytes);
    return outputs;
}

std::string depfile(const fs::path& target, std::span<const fs::path> inputs) {
    std::string text = escaped_for_make(target) + ":";
    for (const fs::path& input : inputs) append(text, " \\\n  ", escaped_for_make(input));
    return text + '\n';
}

}  // namespace shv::tool
